import { type ReactNode, useState } from "react";
import { count } from "~/domain/format";
import type { Problem } from "~/domain/refusal";
import { DataTable } from "../ui/data-table";
import { Panel } from "../ui/panel";

const FIRST_SHOWN = 20;

export function ProblemList({ problems, total }: { problems: Problem[]; total: number }): ReactNode {
  const [all, setAll] = useState(false);
  const shown = all ? problems : problems.slice(0, FIRST_SHOWN);
  return (
    <Panel title="Problems" hint="fix these and import the same files again: only what is new is added" flush>
      <DataTable head={["File", "Place", "Cause"]}>
        {shown.map(({ file, where, message }, index) => (
          <tr key={index}>
            <td className="w-1/4 wrap-anywhere">
              <bdi>{file}</bdi>
            </td>
            <td className="wrap-anywhere sm:w-32">{where || "Whole file"}</td>
            <td className="wrap-anywhere">{message}</td>
          </tr>
        ))}
      </DataTable>
      {shown.length < total && (
        <p className="border-t px-3.5 py-2 text-muted">
          The first {count(shown.length)} of {count(total)}.{" "}
          {shown.length < problems.length && (
            <button type="button" className="link" onClick={() => setAll(true)}>
              Show {count(problems.length)}
            </button>
          )}
        </p>
      )}
    </Panel>
  );
}
