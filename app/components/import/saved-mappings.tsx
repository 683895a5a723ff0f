import type { ReactNode } from "react";
import { MAPPED_FIELD_NAMES, MAPPED_FIELDS } from "~/domain/mapped-fields";
import type { StoredMapping } from "~/services/import/mappings";
import { useProjectPath } from "../layout/project-path";
import { SaveFailure, useSave } from "../saving/use-save";
import { DataTable } from "../ui/data-table";
import { Day } from "../ui/day";
import { FoldedPanel } from "../ui/details";

export function SavedMappings({ mappings }: { mappings: StoredMapping[] }): ReactNode {
  const path = useProjectPath();
  const { save, failure } = useSave();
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
              <button type="button" className="link ml-4" onClick={() => void save({ forget: id })}>
                Forget
              </button>
            </td>
          </tr>
        ))}
      </DataTable>
      <SaveFailure failure={failure} />
    </FoldedPanel>
  );
}
