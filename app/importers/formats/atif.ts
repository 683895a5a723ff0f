// The Agent Trajectory Interchange Format. A trial is a root document with its continuations and sub-agents.
import type { Json, JsonObject } from "~/domain/json";
import { Refusal } from "~/domain/refusal";
import type { Cost, Step, Trial } from "~/domain/trial";
import { type Importer, type Source, trialsFrom } from "../importer";
import { collect, contentOf } from "../input/content";
import type { InputFile } from "../input/entry";
import { findFile } from "../input/find";
import { CODING_RULES } from "../readers/coding-tools";
import { asObject, asObjects, asPositive, asText, present, shown, valueAt } from "../readers/fields";
import { readJson, readRecords } from "../readers/json";
import { flattenContent } from "../readers/message-content";
import { addMessage } from "../readers/messages";
import { perTaskRun } from "../readers/per-task-run";
import { cardOfPrompt } from "../readers/stated-task";
import { toolNames } from "../readers/tool-names";
import { Transcript } from "../readers/transcript";
import { secondsBetween, startedAt, sumKnown, tokensOf } from "../readers/usage";
import { withoutInjectedRole } from "./codex";

export type Trajectory = Pick<Trial, "steps" | "cost" | "config" | "gaps">;

const IMAGE_NAME = /\.(png|jpe?g|gif|webp)$/i;

const isAtif = (document: JsonObject): boolean => shown(document.schema_version).startsWith("ATIF-v");

function isPartOfAnother(document: JsonObject): boolean {
  const extra = asObject(valueAt(document, "agent", "extra"));
  return Boolean(extra.continuation_index ?? extra.parent_session_id);
}

export const atif: Importer = {
  format: "atif",
  recognises: ({ first }) => isAtif(first) && !isPartOfAnother(first),
  isSideFile: ({ first }) => isAtif(first),
  async *read(source) {
    const { file, records } = source;
    const run = source.run({ ...(records.length === 1 && (await perTaskRun(source))), rules: CODING_RULES });
    if (file.folder.name === "agent") source.use(await file.folder.child("sessions"));
    yield* trialsFrom(readRecords(file, source.layout), async (document) => {
      if (!isAtif(asObject(document))) throw new Refusal("This record is not an ATIF trajectory.");
      const trajectory = await readTrajectory(source, file, asObject(document));
      const metadata = present({ startedAt: startedAt(asObjects(asObject(document).steps)[0]?.timestamp) });
      return { run, card: cardOfPrompt(trajectory.steps), metadata, ...trajectory };
    });
  },
};

/** Harbor keeps an agent's own log beside the trajectory made from it. */
export async function isBesideTrajectory({ folder }: InputFile): Promise<boolean> {
  return folder.name === "agent" && (await folder.child("trajectory.json")) !== undefined;
}

export async function readTrajectory(source: Source, file: InputFile, root: JsonObject): Promise<Trajectory> {
  const reader = new TrajectoryReader(source, file);
  const { steps, documents } = await reader.read(root);
  for (const step of steps) {
    if (step.images) step.images = await Promise.all(step.images.map((path) => reader.image(path)));
  }
  const agent = asObject(root.agent);
  const config = present({
    model: agent.model_name ?? asObjects(root.steps).find((step) => step.model_name)?.model_name,
    agent: agent.name,
    agentVersion: agent.version,
    tools: toolNames(agent.tool_definitions),
  });
  return { steps, cost: costOf(documents), config, gaps: reader.gaps };
}

/** Totals are cumulative and include sub-agents, so only the last document's count. */
function costOf(documents: JsonObject[]): Cost {
  const totals = asObject(documents.at(-1)?.final_metrics);
  const steps = documents.flatMap(({ steps }) => asObjects(steps)).filter((step) => !step.is_copied_context);
  return {
    tokens:
      sumKnown([totals.total_prompt_tokens, totals.total_completion_tokens]) ??
      sumKnown(steps.map((step) => tokensOf(step.metrics))),
    usd:
      asPositive(totals.total_cost_usd) ??
      sumKnown(steps.map((step) => valueAt(step, "metrics", "cost_usd"))),
    seconds: secondsBetween(steps[0]?.timestamp, steps.at(-1)?.timestamp),
  };
}

class TrajectoryReader {
  readonly gaps: string[] = [];
  /** Files and embedded documents already read, since references can form a loop. */
  private readonly visited = new Set<string | JsonObject>();
  /** References that led to a file. */
  private readonly opened = new Set<string | undefined>();

  constructor(
    private readonly source: Source,
    private readonly file: InputFile,
  ) {
    this.visited.add(file.label);
  }

  async read(root: JsonObject, subagent?: string): Promise<{ steps: Step[]; documents: JsonObject[] }> {
    const transcript = new Transcript();
    const documents: JsonObject[] = [];
    for (let document: JsonObject | undefined = root; document; ) {
      const repeatsContext = subagent !== undefined || documents.length > 0;
      documents.push(document);
      for (const step of asObjects(document.steps)) {
        // Harbor flattens Claude Code's sub-agents into the main list, and marks their steps.
        transcript.subagent = subagent ?? (valueAt(step, "extra", "is_sidechain") ? "sub-agent" : undefined);
        if (!(repeatsContext && step.is_copied_context)) await this.addStep(transcript, step, document);
      }
      const next = asText(document.continued_trajectory_ref);
      document = await this.open(next);
      if (next && !document) this.gaps.push(`The transcript continues in ${next}, which was not found.`);
    }
    return { steps: transcript.steps, documents };
  }

  /** A picture saved beside the trajectory, as a `data:` URL. Any other address stays as it is. */
  async image(path: string): Promise<string> {
    const type = IMAGE_NAME.exec(path)?.[1]?.toLowerCase().replace("jpg", "jpeg");
    const file = type === undefined ? undefined : await this.find(path);
    return file ? `data:image/${type};base64,${(await collect(contentOf(file))).toString("base64")}` : path;
  }

  private async addStep(transcript: Transcript, step: JsonObject, document: JsonObject): Promise<void> {
    const { source: role, message, reasoning_content, tool_calls } = step;
    const before = transcript.steps.length;
    addMessage(
      transcript,
      withoutInjectedRole(present({ role, content: message ?? "", reasoning_content, tool_calls })),
    );
    const calls = transcript.steps.slice(before).filter((each) => each.kind === "tool");
    const results = asObjects(valueAt(step, "observation", "results"));
    for (const result of results) {
      const id = asText(result.source_call_id);
      const { text, images } = flattenContent(result.content);
      // Terminus sends several commands and reads the screen once, after the last.
      const last = id === undefined && results.length === 1 ? calls.at(-1) : undefined;
      if (last) Object.assign(last, { result: text }, images.length > 0 && { images });
      else if (calls.length === 0 && id === undefined) transcript.say("system", text, images);
      else transcript.result({ id, text, images });
      for (const reference of asObjects(result.subagent_trajectory_ref)) {
        for (const each of await this.subagentSteps(reference, document)) transcript.steps.push(each);
      }
    }
  }

  private async subagentSteps(reference: JsonObject, parent: JsonObject): Promise<Step[]> {
    const child =
      asObjects(parent.subagent_trajectories).find(
        (each) => each.trajectory_id === reference.trajectory_id,
      ) ?? (await this.open(reference.trajectory_path));
    const path = asText(reference.trajectory_path);
    if (!child && !this.opened.has(path))
      this.gaps.push("A sub-agent's trajectory was not found, so its steps are missing.");
    if (!child || this.visited.has(child)) return [];
    this.visited.add(child);
    return (await this.read(child, asText(valueAt(child, "agent", "name")) ?? "sub-agent")).steps;
  }

  private async open(reference: Json | undefined): Promise<JsonObject | undefined> {
    const path = asText(reference);
    if (path === undefined) return undefined;
    // Files copied out of their trial folder are often given a common prefix.
    const prefix = this.file.name.replace(/trajectory\.json$/, "");
    const file = (await this.find(prefix + path)) ?? (await this.find(path));
    if (file) this.opened.add(path);
    if (!file || this.visited.has(file.label)) return undefined;
    this.visited.add(file.label);
    this.source.use(file);
    return asObject(await readJson(file));
  }

  /** A reference may be a URL or a path on the machine that ran the trial; those are not followed. */
  private find(path: string): Promise<InputFile | undefined> {
    return findFile(this.file.folder, path).catch(() => undefined);
  }
}
