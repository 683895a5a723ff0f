import type { ReactNode } from "react";

export interface Difference {
  name: string;
  theirs: string;
  mine: string;
}

interface BothVersionsProps {
  differences: Difference[];
  onKeepMine: () => void;
  onTakeTheirs: () => void;
}

/** A stale edit, beside what was saved meanwhile. */
export function BothVersions({ differences, onKeepMine, onTakeTheirs }: BothVersionsProps): ReactNode {
  return (
    <div className="flex flex-col gap-2">
      <p>
        <strong className="font-semibold">This was changed while you were editing it.</strong> Yours is not
        saved yet.
      </p>
      <div className="max-h-[30dvh] overflow-y-auto">
        <table className="w-full table-fixed text-left text-[13px]">
          <thead>
            <tr className="*:pr-3 *:font-semibold">
              <th>Saved meanwhile</th>
              <th>Yours</th>
            </tr>
          </thead>
          <tbody>
            {differences.map(({ name, theirs, mine }) => (
              <tr key={name}>
                {[theirs, mine].map((text, side) => (
                  <td key={side} className="pt-1 pr-3 align-top wrap-anywhere whitespace-pre-wrap">
                    <span className="text-muted">{name}: </span>
                    {text ? <bdi>{text}</bdi> : <i className="text-muted">none</i>}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <div className="flex flex-wrap gap-2">
        <button type="button" className="button" onClick={onTakeTheirs}>
          Keep the saved one
        </button>
        <button type="button" className="button" onClick={onKeepMine}>
          Save mine
        </button>
      </div>
    </div>
  );
}
