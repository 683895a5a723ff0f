// Commands that outlast their call, and the later calls that collect the rest of what they print.
import { unnumbered } from "../files/listing";
import type { Output } from "./output";

const LOGS_FOLLOWED = 20;

/** Each command's output is completed in place. */
export class Jobs {
  private readonly byHandle = new Map<string, Output>();
  private logs: [string, Output][] = [];
  private running: Output | undefined;
  private latest: Output | undefined;

  start(output: Output): void {
    this.latest = output;
    if (output.isUnfinished) this.running = output;
    for (const handle of output.handles ?? []) {
      if (handle.startsWith("/")) this.logs = [...this.logs.slice(-LOGS_FOLLOWED), [handle, output]];
      else this.byHandle.set(handle, output);
    }
  }

  /** A script may not print its session, so a new handle belongs to the latest command whose end was not seen. */
  poll(handle: string, more: Output): void {
    const isOpen = this.latest?.succeeded === null && (handle !== "" || this.latest.isUnfinished);
    const job = this.byHandle.get(handle) ?? (isOpen ? this.latest : this.running);
    if (!job || job.succeeded !== null) return;
    for (const name of [handle || [], more.handles ?? []].flat()) this.byHandle.set(name, job);
    Object.assign(job, more, { text: `${job.text}\n${more.text}`, handles: job.handles ?? [] });
  }

  /** The latest reading of a job's log shows what it printed, and not how it ended. */
  readLog(asked: string, { text }: Output): void {
    for (const [path, job] of this.logs)
      if (job.isUnfinished && asked.includes(path)) job.text = unnumbered(text);
  }
}
