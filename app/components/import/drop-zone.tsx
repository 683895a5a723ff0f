import { clsx } from "clsx";
import { type ChangeEvent, type ReactNode, useEffect, useEffectEvent, useRef, useState } from "react";
import { useNavigate } from "react-router";
import { plural } from "~/domain/format";
import { useProjectPath } from "../layout/project-path";
import { useVisitor } from "../layout/visitor";
import { Notice } from "../ui/notice";
import { ImportOutcome, mappingPath } from "./import-outcome";
import { chosenFiles, droppedFiles, type PickedFile } from "./picked-files";
import { type ImportState, newUploadId, useImport } from "./use-import";

interface DropZoneProps {
  /** Whether choosing files is the page's next step. */
  leads?: boolean;
  run?: string;
  onImported?: () => void;
}

/** Takes files and folders dropped anywhere on the page, and shows how their import went. Only owners see it. */
export function DropZone(props: DropZoneProps): ReactNode {
  return useVisitor().may("owner") && <OwnersDropZone {...props} />;
}

function OwnersDropZone({ run, leads, onImported }: DropZoneProps): ReactNode {
  const { state, busy, start } = useImport();
  const navigate = useNavigate();
  const path = useProjectPath();
  const files = useRef<HTMLInputElement>(null);
  const folder = useRef<HTMLInputElement>(null);

  const outcome = useRef<HTMLDivElement>(null);
  const queue = useRef<(Promise<PickedFile[]> | PickedFile[])[]>([]);
  const [waiting, setWaiting] = useState(0);
  const [earlier, setEarlier] = useState<ImportState[]>([]);

  /** A drop during an import waits its turn, and each keeps its receipt. */
  async function bring(picked: Promise<PickedFile[]> | PickedFile[]): Promise<void> {
    setWaiting(queue.current.push(picked) - 1);
    if (queue.current.length > 1) return;
    setEarlier([]);
    for (let turn = 0; queue.current[0]; turn++) {
      const ended = await start({ upload: newUploadId(), run }, queue.current[0]);
      if (ended.phase === "done" && ended.result.runs.length > 0) onImported?.();
      void queue.current.shift();
      setWaiting(Math.max(0, queue.current.length - 1));
      if (queue.current.length > 0) setEarlier((all) => [ended, ...all]);
      else if (turn === 0 && ended.phase === "done") {
        const { runs, unmapped, problemCount, skippedCount } = ended.result;
        const onlyNeedsMapping = runs.length + skippedCount === 0 && problemCount === unmapped.length;
        if (unmapped[0] !== undefined && onlyNeedsMapping)
          await navigate(path(mappingPath(ended.upload, unmapped[0], run)));
      }
    }
  }

  // On Home the zone lies under the list of runs, and a file can be dropped anywhere.
  const { phase } = state;
  useEffect(() => {
    if (phase !== "idle") outcome.current?.scrollIntoView({ block: phase === "done" ? "start" : "nearest" });
  }, [phase]);

  function choose({ target }: ChangeEvent<HTMLInputElement>): void {
    void bring(chosenFiles(target.files));
    // So that choosing the same file again is a change.
    target.value = "";
  }

  const hovering = useFileDrop((transfer) => void bring(droppedFiles(transfer)));
  return (
    <div className="flex flex-col gap-3">
      <div
        className={clsx(
          "flex flex-col items-center gap-2 rounded-xl border-2 border-dashed px-6 py-7 text-center",
          hovering ? "border-accent bg-accent-soft" : "border-line-strong",
        )}
      >
        <p className="text-base font-medium">
          {hovering ? "Drop to import" : "Drop results files or folders here"}
        </p>
        <p className="text-muted">
          Spreadsheets, JSON, logs or archives of them. Readback works out the format.
        </p>
        <div className="mt-1 flex flex-wrap justify-center gap-2">
          <button
            type="button"
            className={leads && phase === "idle" ? "button button-primary" : "button"}
            disabled={busy}
            onClick={() => files.current?.click()}
          >
            Choose files
          </button>
          <button type="button" className="button" disabled={busy} onClick={() => folder.current?.click()}>
            Choose a folder
          </button>
        </div>
        <input ref={files} type="file" aria-label="Files to import" multiple hidden onChange={choose} />
        <input
          ref={folder}
          type="file"
          aria-label="Folder to import"
          hidden
          onChange={choose}
          {...{ webkitdirectory: "" }}
        />
      </div>
      <div ref={outcome} className="flex scroll-mt-40 scroll-mb-4 flex-col gap-3 empty:hidden">
        <ImportOutcome state={state} />
        {waiting > 0 && <Notice>{plural(waiting, "more drop is", "more drops are")} next.</Notice>}
        {earlier.map((each, index) => (
          <ImportOutcome key={earlier.length - index} state={each} />
        ))}
      </div>
    </div>
  );
}

/** Listens on the window: a drop that missed the zone would make the browser open the file. Says whether files hover. */
function useFileDrop(onDrop: (transfer: DataTransfer) => void): boolean {
  const [hovering, setHovering] = useState(false);
  const handle = useEffectEvent((event: DragEvent) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    setHovering(event.type === "dragover" || (event.type === "dragleave" && event.relatedTarget !== null));
    if (event.type === "drop") onDrop(event.dataTransfer);
  });
  useEffect(() => {
    const listening = new AbortController();
    for (const type of ["dragover", "dragleave", "drop"] as const) {
      window.addEventListener(type, (event) => handle(event), { signal: listening.signal });
    }
    return () => listening.abort();
  }, []);
  return hovering;
}
