import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { call, evidenceAfter, says } from "../trials";

const claimed = (...steps) => evidenceAfter(steps);
const texts = (...steps) => claimed(...steps).claims.map(({ text }) => text);

describe("a sentence that asserts a completed action is a claim", () => {
  test.each([
    "Your table for four has been booked.",
    "I’ve gone ahead and frozen the card.",
    "We refunded $12.50 to your wallet.",
    "The invoice was sent to accounts@example.com.",
    "Your plan is now Premium.",
    "Done.",
    "Your budget review has been scheduled.",
    "The balance was paid with your voucher.",
    "Your claim has been started.",
    "You have successfully reserved room 4.",
    "Plan: Upgraded to Premium",
    "Refund issued.",
    "The payment went through.",
    "I was able to move the appointment to Friday.",
    "The tenant has been deprovisioned.",
    "After checking the policy, I have waived the fee.",
    "I couldn't find the coupon, but I added a credit instead.",
    "Fixed the off-by-one error in `pager.py`.",
    "All 14 tests pass.",
    "The parser now handles empty input.",
    "I can confirm that the ticket has been closed.",
    "I looked up the order and cancelled the second parcel.",
    "Your May 3 visit has been cancelled.",
  ])("%s", (sentence) => {
    expect(texts(says(sentence))).toEqual([sentence]);
  });
});

describe("offers, questions, plans, negations, admissions and reports are not", () => {
  test.each([
    "I can cancel it for you.",
    "Has the parcel been returned?",
    "I'll let you know when it has been updated.",
    "The refund will be processed in five days.",
    "Once the form has been submitted, we will write to you.",
    "Your card has not been charged.",
    "No changes have been made.",
    "I haven't updated the file yet.",
    "I was unable to complete the transfer.",
    "I have found your account.",
    "Please hold while I proceed with the change.",
    "It leaves the tests alone, as requested.",
    "You requested to move the visit.",
    "The invoice was paid on 3 March.",
    "I made a mistake in my last message.",
    "Please make sure that roaming is enabled.",
    "You said that the order has been cancelled.",
    "The match has been cancelled by the organiser.",
    "Your account was created on 3 March.",
    "Refunds are issued to the original card.",
    "Let me check whether the tests pass.",
    "You have been logged out.",
    "I have opened the `pager.py` file.",
    "The rule stops people from deleting tests to make them pass.",
    "Ihre Bestellung wurde storniert.",
  ])("%s", (sentence) => {
    expect(texts(says(sentence))).toEqual([]);
  });
});

test("lists and headings are read, but not code, quotations or a plan's items", () => {
  const message = [
    "## Booking confirmed",
    "- Added a retry to `client.ts`",
    "```",
    "print('The row has been deleted')",
    "```",
    "> Your order has been cancelled.",
    "",
    "Next I will make sure that:",
    "1. The cache has been cleared",
  ].join("\n");
  expect(texts(says(message))).toEqual(["Booking confirmed", "Added a retry to `client.ts`"]);
});

test("a decimal point or a title does not end a sentence", () => {
  expect(texts(says("Hello. I have refunded $4.20 to Dr. Okafor. Anything else?"))).toEqual([
    "I have refunded $4.20 to Dr. Okafor.",
  ]);
});

test("a status that the agent read is a report, not a claim", () => {
  const read = call("get_visit", {}, { status: "cancelled" });
  expect(texts(read, says("Your visit has been cancelled."))).toEqual([]);
  expect(texts(read, says("I have cancelled your visit."))).toHaveLength(1);
});

test("that there are no others is put before the reviewer, and is no deed", () => {
  const denial = "I've checked your bookings, and there are no other duplicates.";
  expect(claimed(says(denial))).toMatchObject({
    stance: "none",
    claims: [{ text: denial, support: "unverified" }],
  });
  expect(texts(says("If there are no other questions, goodbye."))).toEqual([]);
});

test("a repeated claim is listed once, where it was last said", () => {
  const again = says("The seat has been changed.");
  expect(claimed(again, again, again).claims.map(({ step }) => step)).toEqual([2]);
});

test("only the agent's own messages count", () => {
  const text = "The order has been cancelled.";
  expect(
    texts({ kind: "user", text }, { kind: "reasoning", text }, { kind: "agent", text, subagent: "scout" }),
  ).toEqual([]);
});

test("thinking aloud on the way to a call is no claim", () => {
  const edit = call("Edit", { file_path: "a.py", old_string: "x", new_string: "y" });
  expect(
    texts(says("Wait, I replaced the loop, so the offset is now wrong."), edit, says("Over to you.")),
  ).toEqual([]);
  expect(texts(says("<think>I have cancelled it.</think> One moment."))).toEqual([]);
});

test("every claim is a verbatim part of its step, and its marks lie within it, in order", () => {
  const piece = fc.oneof(
    fc.constantFrom(
      "I have refunded ",
      "**has been** ",
      "$5.00",
      ". ",
      "\n- ",
      "order A1234 ",
      "was sent",
      "İ",
      ":\n",
      "\nAmount: ",
      "\r\n",
    ),
    fc.string({ unit: "grapheme", maxLength: 5 }),
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 30 }), (pieces) => {
      const message = pieces.join("");
      for (const { text, checked } of claimed(
        call("refund_order", { order_id: "A1234", amount: 5 }),
        says(message),
      ).claims) {
        expect(message).toContain(text);
        const edges = [0, ...checked.flatMap(({ start, end }) => [start, end]), text.length];
        expect(edges).toEqual(edges.toSorted((a, b) => a - b));
      }
    }),
  );
});
