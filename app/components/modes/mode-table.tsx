import type { ReactNode } from "react";
import { count, plural } from "~/domain/format";
import type { ListedMode } from "~/services/modes/mode-pages";
import { useVisitor } from "../layout/visitor";
import { DataTable } from "../ui/data-table";
import { DialogButton } from "../ui/dialog";
import { PageLink } from "../ui/page-link";
import { Empty, Panel } from "../ui/panel";
import { ModeForm } from "./mode-form";
import { SeverityChip } from "./severity-chip";

export function ModeTable({ modes }: { modes: ListedMode[] }): ReactNode {
  const create = useVisitor().may("reviewer") && (
    <DialogButton label="New mode" className="button button-small">
      {(close) => <ModeForm onSaved={close} />}
    </DialogButton>
  );
  return (
    <Panel
      title={plural(modes.length, "mode")}
      hint={modes.length > 0 && "open one to define, merge, split or retire it"}
      aside={create}
      flush
    >
      {modes.length === 0 ? (
        <Empty>Modes are best named after reading: fail a few trials with a note, then sort the notes.</Empty>
      ) : (
        <DataTable head={["Mode", ["Trials that anyone tagged", "text-right whitespace-nowrap"]]}>
          {modes.map(({ id, name, definition, severity, trials, example }) => (
            <tr key={id}>
              <td className="wrap-anywhere">
                <PageLink className="link font-semibold" dir="auto" to={`/modes/${id}`}>
                  {name}
                </PageLink>{" "}
                <SeverityChip severity={severity} />
                <p dir="auto" className="line-clamp-2 text-[13px] text-muted">
                  {definition || "Not defined yet."} {example && `For example: “${example}”`}
                </p>
              </td>
              <td className="text-right">{count(trials)}</td>
            </tr>
          ))}
        </DataTable>
      )}
    </Panel>
  );
}
