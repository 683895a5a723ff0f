import { type ReactNode, useId } from "react";
import { Form } from "react-router";
import { MAPPED_FIELD_NAMES, MAPPED_FIELDS } from "~/domain/mapped-fields";
import type { StoredMapping } from "~/services/import/mappings";
import { useProjectPath } from "../layout/project-path";
import { DataTable } from "../ui/data-table";
import { Day } from "../ui/day";
import { FoldedPanel } from "../ui/details";

export function SavedMappings({ mappings }: { mappings: StoredMapping[] }): ReactNode {
  const path = useProjectPath();
  const formId = useId();
  return (
    <FoldedPanel title="Saved mappings" hint="a file with the same fields is imported without asking" flush>
      <DataTable head={["Made for", "Fields", "Saved"]} actions="Actions">
        {mappings.map(({ id, name, mapping, at }) => (
          <tr key={id}>
            <td className="min-w-32 wrap-anywhere">
              <bdi>{name}</bdi>
            </td>
            <td className="min-w-48 wrap-anywhere text-muted">
              {MAPPED_FIELDS.flatMap((field) =>
                mapping[field] ? `${MAPPED_FIELD_NAMES[field]}: ${mapping[field]}` : [],
              ).join(" · ")}
            </td>
            <td>
              <Day at={at} />
            </td>
            <td className="whitespace-nowrap">
              <a className="link" href={path(`/data/mappings/${id}`)}>
                Download
              </a>
              <button type="submit" form={formId} name="forget" value={id} className="link ml-4">
                Forget
              </button>
            </td>
          </tr>
        ))}
      </DataTable>
      <Form id={formId} method="post" />
    </FoldedPanel>
  );
}
