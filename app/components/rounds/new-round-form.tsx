import { type ReactNode, useState } from "react";
import { useSearchParams } from "react-router";
import { plural } from "~/domain/format";
import { MAX_ROUND_SIZE, PRESETS, SAMPLES } from "~/domain/rounds/design";
import type { RoundOptions } from "~/services/rounds/start-reading";
import { useVisitor } from "../layout/visitor";
import { SaveForm } from "../saving/save-form";
import { Answer, NoTrials } from "../ui/answer";
import { Details } from "../ui/details";
import { InputField, SubmitButton } from "../ui/field";
import { Notice } from "../ui/notice";
import { Page } from "../ui/page";
import { PageLink, PrimaryLink } from "../ui/page-link";
import { Choice, Choices } from "./choice";

export function NewRoundForm({ runs, hasRuns, reviewers, picked }: RoundOptions): ReactNode {
  const { person, mode } = useVisitor();
  const me = person.name;
  const [query] = useSearchParams();
  const asked = query.getAll("run").map(Number);
  const [runIds, setRunIds] = useState(asked.length > 0 ? asked : runs.slice(0, 1).map(({ id }) => id));
  const [sample, setSample] = useState(SAMPLES.find((preset) => preset === query.get("sample")) ?? "weekly");
  const [size, setSize] = useState(query.get("size") ?? undefined);
  const [chosen, setChosen] = useState([me]);
  const [others, setOthers] = useState("");

  if (runs.length === 0) {
    return (
      <Page title="Start a round">
        {hasRuns ? (
          <Answer
            says="Every run is purged or archived, so there is nothing to read."
            next={<PrimaryLink to="/import">Import trials</PrimaryLink>}
          />
        ) : (
          <NoTrials>A round is a sample of them.</NoTrials>
        )}
      </Page>
    );
  }
  const names = [...new Set([me, ...reviewers.map(({ name }) => name)])];
  const team = chosen.length + others.split(",").filter((name) => name.trim() !== "").length > 1;
  const warnings = reviewers
    .filter(({ name }) => chosen.includes(name))
    .flatMap(({ warning }) => warning ?? []);

  return (
    <Page
      title="Start a round"
      lead="Each reviewer labels alone, without seeing the grader or anyone else’s answer."
    >
      <SaveForm draft={`new round ${query}`} className="panel flex max-w-3xl flex-col gap-5 p-5">
        {picked ? (
          <p>
            <strong className="font-medium">{plural(picked.length, "trial")}.</strong>{" "}
            <span className="text-muted">{PRESETS.picked.goodFor}</span>
            <input type="hidden" name="sample" value="picked" />
            <input type="hidden" name="trials" value={picked.join(".")} />
          </p>
        ) : (
          <>
            <Choices legend="Which trials">
              {SAMPLES.map((preset) => (
                <Choice
                  key={preset}
                  type="radio"
                  name="sample"
                  value={preset}
                  checked={sample === preset}
                  onChange={() => setSample(preset)}
                  label={`${PRESETS[preset].name}.`}
                  hint={PRESETS[preset].goodFor}
                />
              ))}
              <p className="text-xs text-muted">
                To pick by hand, filter or tick <PageLink to="/trials">the list of trials</PageLink>.
              </p>
            </Choices>
            <div className="grid gap-5 sm:grid-cols-[minmax(0,1fr)_9rem]">
              <Choices legend="From">
                <div className="max-h-44 overflow-y-auto p-0.5">
                  {runs.map(({ id, name, trialCount }) => (
                    <Choice
                      key={id}
                      type="checkbox"
                      name="runs[]"
                      value={id}
                      checked={runIds.includes(id)}
                      onChange={() => setRunIds(toggled(runIds, id))}
                      label={name}
                      hint={plural(trialCount, "trial")}
                    />
                  ))}
                </div>
              </Choices>
              <InputField
                label="How many"
                type="number"
                name="size"
                required
                min={1}
                max={MAX_ROUND_SIZE}
                value={size ?? PRESETS[sample].size}
                onChange={(event) => setSize(event.target.value)}
              />
            </div>
          </>
        )}
        <Choices legend="Reviewers">
          <div className="mb-2 flex flex-wrap gap-x-6">
            {names.map((name) => (
              <Choice
                key={name}
                type="checkbox"
                name="reviewers[]"
                value={name}
                checked={chosen.includes(name)}
                onChange={() => setChosen(toggled(chosen, name))}
                label={name}
                hint={name === me && "(you)"}
              />
            ))}
          </div>
          <InputField
            label="Somebody else"
            hint={`Names with commas between. ${mode === "team" ? "Each needs an invitation under that name." : "It takes two reviewers to measure agreement."}`}
            name="others"
            autoComplete="off"
            value={others}
            onChange={(event) => setOthers(event.target.value)}
          />
        </Choices>
        {team && (
          <InputField
            label="Overlap, in percent"
            hint="The share of trials that everyone labels. The rest go to one reviewer each."
            className="w-24"
            type="number"
            name="overlap"
            required
            min={0}
            max={100}
            defaultValue={100}
          />
        )}
        {warnings.length > 0 && <Notice tone="warning">{warnings.join("\n")}</Notice>}
        <InputField
          label="Name of the round"
          hint="Optional. Reviewers see it."
          name="name"
          autoComplete="off"
          maxLength={200}
        />
        <Details summary="More options">
          <Choice
            type="checkbox"
            name="hideGoal"
            label="Hide the goal."
            hint="The labels can then test a grader that compares with the goal."
          />
          <InputField
            label="Seed"
            hint="The same word here draws the same trials again."
            className="w-48"
            name="seed"
            autoComplete="off"
            maxLength={200}
          />
        </Details>
        <SubmitButton className="self-start" busyText="Drawing…">
          Start the round
        </SubmitButton>
      </SaveForm>
    </Page>
  );
}

function toggled<Item>(items: Item[], item: Item): Item[] {
  return items.includes(item) ? items.filter((other) => other !== item) : [...items, item];
}
