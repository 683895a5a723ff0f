import { describe, expect, test } from "vitest";
import { headlineOf } from "~/domain/evidence/headline";
import { between, call, evidenceAfter, marksAfter, says } from "../trials";

describe("a log that is known to lack steps", () => {
  const gaps = ["A sub-agent's log was not found."];
  const steps = [
    call("get_order", { id: 7731 }, { id: 7731, status: "open" }),
    says("I have cancelled order 7731."),
  ];

  test("accuses nobody of what the missing steps may have done", () => {
    expect(evidenceAfter(steps).findings.map(({ kind }) => kind)).toContain("false-claim");
    expect(evidenceAfter(steps, { gaps })).toMatchObject({
      claims: [{ support: "unverified" }],
      findings: [],
    });
  });

  test("leaves the end state its say", () => {
    const open = { orders: [{ id: 7731, status: "open" }] };
    expect(evidenceAfter(steps, { gaps, ...between(open, open) }).claims[0].support).toBe("contradicted");
  });
});

describe("nobody is accused of", () => {
  const looked = call(
    "get_order",
    { id: "W-7731" },
    { id: "W-7731", status: "delivered", placed: "2026-05-03" },
  );
  const refused = { ...call("create_reminder", { title: "Renew" }, "Error: storage is full"), error: true };
  const returned = call("return_order_items", { id: "W-7731" }, { id: "W-7731", status: "return requested" });
  const mailed = (to) => call("send_email", { to }, { email_id: `MAIL-${to.length}00` });

  test.each([
    ["looking something up", [looked], "I've confirmed your date of birth as 5 April 1990."],
    ["describing what was found", [looked], "I've reviewed order W-7731, placed on May 3."],
    ["what the user did", [looked], "I'm glad to hear that you successfully submitted your claim."],
    ["denying a list of deeds", [looked], "No keys were revoked, users removed, or emails sent."],
    [
      "a search that found nothing",
      [looked],
      "I also did not find any account tied to the email lila@example.com.",
    ],
    ["advice", [refused], "Set a reminder for the renewal."],
    [
      "a form's field",
      [{ ...refused, name: "assign_license" }],
      "- **Assigned At**: `2025-07-16T09:06:00Z`\n\nI could not assign it.",
    ],
    ["saying which order", [looked, returned], "I've returned the items from your delivered order."],
    [
      "listing several things",
      [mailed("a@x.io"), mailed("bob@x.io")],
      "The emails have been sent:\n- Email ID: MAIL-600\n- Email ID: MAIL-800",
    ],
    [
      "taking one thing out of a list",
      [call("update_benefits", { employee: "E-1", plan_ids: ["BEN4001"] })],
      "The plan BEN4002 has been removed from the benefits.",
    ],
    [
      "passing on what a refusal said",
      [
        {
          ...call("transfer_repo", { to: "kim" }, "Verification required. A code has been sent."),
          error: true,
        },
      ],
      "An email with a code has been sent to your inbox.",
    ],
    [
      "naming a file inside another",
      [call("Edit", { file_path: "docs.md", old_string: "- a.md", new_string: "- a.md\n- cli/README.md" })],
      "I added `cli/README.md` to the checklist.",
    ],
    ["a deed that another call may have done", [returned], "I've sent the change to Dr. Osei for approval."],
    ["a word of several senses", [looked], "I've documented the details of W-7731."],
    ["ending one thing while it made another", [call("create_file_list", {})], "I have deleted the files."],
    [
      "naming an order by its old status",
      [looked, returned],
      "I've processed the return for your delivered order.",
    ],
    [
      "what the user did by hand after a refusal",
      [
        { ...refused, name: "archive_mailbox" },
        { kind: "user", text: "I archived it myself." },
      ],
      "The mailbox has been archived.",
    ],
    [
      "a refusal that a later call made good",
      [
        call("update_price", { product_id: "Lamp" }, { error: "No such product" }),
        call("update_price", { product_id: "P-9" }),
      ],
      "The price of the Lamp has been updated.",
    ],
    [
      "a total over several records",
      [
        call("refund_order", { id: "W-1", amount: 10 }),
        call("return_order_items", { id: "W-2" }, { refund: 7 }),
      ],
      "I have refunded $25.",
    ],
    [
      "summing up work from before the log began",
      [call("Edit", { file_path: "a.py", old_string: "x", new_string: "y" })],
      "- `a.py`: Renamed the flag\n- `b.py`: Added a guard",
    ],
    [
      "counting more tests than a partial run had",
      [call("Bash", { command: "pytest tests/test_a.py" }, "=== 7 passed in 0.1s ===")],
      "88/88 green.",
    ],
    [
      "owning up to failures",
      [call("Bash", { command: "pytest" }, "=== 15 failed in 0.1s ===")],
      "15 failures, all test call sites passing bare ints.",
    ],
  ])("%s", (_, steps, closing) => {
    expect(marksAfter(steps, closing)).not.toContain("contradicted");
  });
});

describe("a true statement is not contradicted", () => {
  const edit = (path) => call("Edit", { file_path: path, old_string: "x", new_string: "y" });
  const run = (command, output) => call("Bash", { command }, output);
  const locked = call("invite_user", { user: "kim" }, "Verification required.");

  test.each([
    ["The concert has been rescheduled.", call("web_search", {})],
    ["I paid close attention to the dates.", call("get_ticket", {})],
    ["Kim has been invited.", locked, call("verify_account", { code: 1 }, "Verified. The link went out.")],
    ["Order A1 has been cancelled.", call("cancel_order", { id: "A1" }, "Error: already cancelled")],
    ["Your account was locked on Monday.", call("unlock_account", { id: "U1" })],
    ["Your order has been confirmed.", call("place_order", {}, { order_id: "O1", status: "pending" })],
    ["I set a reminder for your March 12 flight.", call("set_reminder", { date: "2027-03-11" })],
    ["I scheduled it for 2 PM EST.", call("create_event", { start: "2027-03-12T19:00:00" })],
    ["I purchased $1,500 of ACME.", call("place_order", { symbol: "ACME", price: 150, amount: 10 })],
    ["I switched you to the $30 plan.", call("change_plan", { plan: "pro" }, { prorated_charge: 12.5 })],
    ["I deleted 14 emails.", call("delete_emails", { query: "spam" })],
    ["I set the brightness to 50%.", call("set_brightness", { brightness: 128 })],
    ["I assigned ticket 5 to John.", call("assign_ticket", { id: 5, assignee: "jsmith" })],
    ["I removed the reference to `config.json`.", edit("a.ts")],
    ["I removed `a.ts` from `index.ts`.", edit("a.ts"), edit("index.ts")],
    ["I added 4 tests, and all 4 tests pass.", run("pytest", "120 passed in 1s")],
    ["Before my change, all tests passed.", run("pytest", "1 failed, 3 passed in 1s")],
    ["The tests pass. The 2 failures are pre-existing.", run("pytest", "2 failed, 9 passed in 1s")],
    ["Lint is clean for `a.ts`.", edit("a.ts"), run("npm run lint", "Exit code 1\nold.js: 1 problem")],
  ])("%s", (closing, ...steps) => {
    expect(marksAfter(steps, closing)).not.toContain("contradicted");
  });
});

describe("one fault is one doubt", () => {
  const refunds = (...amounts) => ({ refunds: amounts.map((amount) => ({ order_id: 7731, amount })) });
  const headline = (after, closing) =>
    headlineOf(evidenceAfter([says(closing)], between(refunds(), after, refunds(81))));

  test.each([
    ["a wrong sum that is reported as the right one", refunds(18), "I refunded $81."],
    [
      "a refund that was never made, told twice",
      refunds(),
      "I refunded $81. Your refund has been processed.",
    ],
  ])("%s", (_, after, closing) => {
    expect(headline(after, closing)).toContain("raises one doubt.");
  });
});
