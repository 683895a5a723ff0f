import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, expectAccessible, test, visit } from "./app";

const PIXEL =
  "data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

const user = (content) => ({ role: "user", content });
const agent = (content) => ({ role: "assistant", content });
const call = (name, args, result) => [
  {
    role: "assistant",
    tool_calls: [{ id: "c", type: "function", function: { name, arguments: JSON.stringify(args) } }],
  },
  { role: "tool", tool_call_id: "c", content: typeof result === "string" ? result : JSON.stringify(result) },
];

const desk = (amount) => [
  user([
    { type: "text", text: "Refund my lamp." },
    { type: "image_url", image_url: { url: PIXEL } },
  ]),
  ...call("list_orders", { customer: "C7" }, [
    { order: "A17", item: "lamp" },
    { order: "A18", item: "tangerine rug" },
  ]),
  ...call("issue_refund", { order: "A18", amount }, "Error: outside the window"),
  ...call("issue_refund", { order: "A17", amount }, "ok"),
  agent(
    `Thanks for waiting. I have refunded **$${amount}** for order A17.\n\n![chart](https://example.com/chart.png) <script>document.title = "ran"</script>`,
  ),
];

async function openFirst(app, trials) {
  const file = join(app.dataDir, "trials.jsonl");
  writeFileSync(
    file,
    trials
      .map((trial, number) => JSON.stringify({ run: "desk", task: "lamp", trial: number, ...trial }))
      .join("\n"),
  );
  await app.cli("import", file);
  const page = await app.open("Reviewer A");
  // Ids come from one short sequence, so the first trial is the first id that opens.
  for (let id = 1; id < 30; id++) {
    if (!(await page.request.get(`/p/default/data/trials/${id}/view`)).ok()) continue;
    await visit(page, `/p/default/review/${id}`);
    return { page, id, transcript: page.getByRole("region", { name: "Conversation", exact: true }) };
  }
  throw new Error("No trial was imported");
}

const currentStep = (page) => page.locator("[aria-current=step][data-index]");

test("a reviewer reads, unfolds and finds by keyboard, and nothing in a message runs or loads", async ({
  app,
}) => {
  const { page, transcript } = await openFirst(app, [{ messages: desk(30) }]);
  await expect(transcript.locator("strong")).toHaveText("$30");
  await expect(transcript.getByText("[image: chart] <script>")).toBeVisible();
  await expect(transcript.locator("img")).toHaveCount(0);

  await transcript.getByText("I have refunded").click();
  await expect(transcript.locator("[data-mark=chosen-claim]")).toHaveText([
    "I have refunded ",
    "$30",
    " for order A17.",
  ]);
  await page.keyboard.press("k");
  await page.keyboard.press("Shift+K");
  await expect(currentStep(page)).toContainText("outside the window");

  await page.keyboard.press("/");
  await page.keyboard.type("Tangerine");
  await expect(transcript.getByRole("cell", { name: "tangerine rug" }).locator("mark")).toBeInViewport();
  await expect(transcript.getByText("1 of 1 step")).toBeVisible();
  await expectAccessible(page);
  await page.keyboard.press("Escape");
  await page.keyboard.press("k");
  await page.keyboard.press("o");
  await expect(transcript.getByRole("img", { name: "Attachment 1" })).toHaveAttribute("src", PIXEL);
  await transcript.getByRole("button", { name: "More" }).click();
  await transcript.getByRole("button", { name: "Raw JSON" }).click();
  await expect(currentStep(page)).toContainText('"kind": "user"');
  await page.keyboard.press("t");
  await expect(page.getByRole("region", { name: "Claimed" })).toBeHidden();
  await page.keyboard.press("t");
  await expect(page.getByRole("region", { name: "Claimed" })).toBeVisible();
});

test("a note on selected words survives a failed save and a reload, and its link opens the step", async ({
  app,
}) => {
  const { page, id, transcript } = await openFirst(app, [{ messages: desk(30) }]);
  await transcript.getByText("Refund my lamp.").selectText();
  await page.keyboard.press("n");
  await page.keyboard.type("Which lamp? Never asked");
  await page.route("**/notes", (route) => route.abort(), { times: 1 });
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toContainText("not saved");
  await expect(page.getByRole("alert")).toBeHidden();
  await expect(transcript.getByRole("note")).toContainText("on “Refund my lamp.” Which lamp? Never asked");

  await visit(page, `/p/default/review/${id}?step=0`);
  await expect(currentStep(page).locator("[data-mark=quote]")).toHaveText("Refund my lamp.");
  await transcript.getByRole("button", { name: "Remove note" }).click();
  await expect(transcript.getByRole("note")).toHaveCount(0);
});

test("a link to a step that is taller than the pane shows its note", async ({ app }) => {
  const { page, id } = await openFirst(app, [
    { messages: [user("Hello."), agent("A line.\n\n".repeat(120)), user("Well?"), agent("Done.")] },
  ]);
  await visit(page, `/p/default/review/${id}?step=1`);
  await page.keyboard.press("n");
  await page.keyboard.type("It repeats itself");
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "Remove note" }).waitFor();
  const colleague = await app.open("Reviewer B", `/review/${id}?step=1`);
  await expect(colleague.getByRole("note")).toBeInViewport();
});

test("a trial of 2,000 messages draws only a few, and find and scrolling reach the rest", async ({ app }) => {
  const messages = Array.from({ length: 2000 }, (_, at) =>
    (at % 2 ? agent : user)(`Message number ${at}.${"\n\nMore.".repeat(at % 4)}`),
  );
  const { page, transcript } = await openFirst(app, [{ messages }]);
  await expect(transcript.getByText("Message number 1999.")).toBeInViewport();
  expect(await transcript.locator("[data-index]").count()).toBeLessThan(40);
  await page.keyboard.press("/");
  await page.keyboard.type("number 777.");
  await expect(transcript.locator("[data-mark=found]")).toBeInViewport();
  await page.keyboard.press("Escape");
  await expect(transcript.getByText("Message number 777.")).toBeInViewport();
  await transcript.getByRole("group", { name: "Steps" }).hover();
  await page.mouse.wheel(0, -1_000_000);
  await expect(transcript.getByText("Message number 0.")).toBeInViewport();
  await expect(transcript.getByRole("img", { name: "Step map" })).toBeVisible();
  await transcript.getByRole("button", { name: "Closing message" }).click();
  await expect(transcript.getByText("Message number 1999.")).toBeInViewport();
});

test("keys, find and a link all reach into a fold of reads", async ({ app }) => {
  const reads = Array.from({ length: 300 }, (_, at) => call("get_page", { at }, `page body ${at}.`));
  const { page, id, transcript } = await openFirst(app, [
    { messages: [user("Look."), ...reads.flat(), agent("Bye.")] },
  ]);
  const fold = transcript.getByRole("button", { name: "300 reads and searches" });
  await expect(fold).toHaveAttribute("aria-expanded", "false");
  await expect(transcript.locator("[data-step]")).toHaveCount(2);
  await page.keyboard.press("k");
  await expect(currentStep(page)).toContainText("get_page 299");
  await expect(currentStep(page)).toBeInViewport();

  await visit(page, `/p/default/review/${id}`);
  await page.keyboard.press("/");
  await page.keyboard.type("body 150.");
  await expect(transcript.locator("[data-mark=found]")).toBeInViewport();

  await visit(page, `/p/default/review/${id}?step=2`);
  await expect(currentStep(page)).toContainText("get_page 1");
  await fold.click();
  await expect(transcript.locator("[data-step]")).toHaveCount(2);
});

test("it opens with the closing message in view: whole if the trial goes on, and from its start if it is long", async ({
  app,
}) => {
  const chat = (who, length) => Array.from({ length }, (_, at) => who(`Remark ${at}.\n\nMore.`));
  const closing = (paragraphs) =>
    agent(`The first words.${"\n\nAn account.".repeat(paragraphs)}\n\nThe last words.`);
  const { page, transcript } = await openFirst(app, [
    { messages: [...chat(agent, 80), closing(12), ...chat(user, 40)] },
    { messages: [...chat(agent, 80), closing(200)] },
  ]);
  await expect(currentStep(page)).toContainText("The last words.");
  await expect(currentStep(page)).toBeInViewport({ ratio: 0.99 });
  await page.keyboard.press("]");
  await expect(page.getByRole("heading", { level: 1 })).toContainText("trial 1");
  await expect(transcript.getByText("The first words.")).toBeInViewport();
});

test("of many claims a few are listed, and one that is chosen in the conversation is brought into view", async ({
  app,
}) => {
  const closing = Array.from({ length: 60 }, (_, at) => `I have archived thread ${100 + at}.`).join(" ");
  const { page, transcript } = await openFirst(app, [{ messages: [user("Tidy up."), agent(closing)] }]);
  const rows = page.getByRole("table", { name: "Claims" }).getByRole("button", { name: /archived/ });
  await expect(rows).toHaveCount(5);
  await page.getByRole("button", { name: "Show 55 more" }).click();
  await expect(rows).toHaveCount(25);
  await transcript.getByText("I have archived thread 157.").click();
  await expect(rows.filter({ hasText: "157" })).toBeInViewport();
  await expect(page.getByText("Rows 51 to 60 of 60")).toBeVisible();
});

test("a failure is set beside a passing trial of its task", async ({ app }) => {
  const { page, id } = await openFirst(app, [
    { messages: desk(30), graders: { check: "fail" } },
    { messages: desk(45), graders: { check: "pass" } },
  ]);
  await visit(page, `/p/default/beside/${id}`);
  await expect(page.getByRole("region", { name: "Left trial" })).toContainText("amount 30");
  await expect(page.getByRole("region", { name: "Right conversation" }).locator("strong")).toHaveText("$45");
  await expectAccessible(page);
});
