import { describe, expect, it } from "vitest";
import { createMask } from "~/domain/masking/mask";
import { findSensitive } from "~/domain/masking/sensitive";

// Put together here, so that no scanner takes this file for a leak.
const key = (prefix: string): string => `${prefix}A1b2C3d4E5f6G7h8I9j0K1l2`;
const JWT = ["eyJhbGciOiJIUzI1NiJ9", "eyJzdWIiOiIxMjMifQ", "c2lnbmF0dXJl"].join(".");

describe("the mask", () => {
  it.each([
    ["Sent to mia.li+shop@mail.example.co.uk.", "Sent to [email 1]."],
    ["**o'neil@example.com**, <JOSÉ@example.es>", "**[email 1]**, <[email 2]>"],
    ["to='a_b@example.org'", "to='[email 1]'"],
    ["?user=mia%40example.com&page=2", "?user=[email 1]&page=2"],
    ["Shortened to mia.li@exam…", "Shortened to [email 1]…"],
    ["已发送到mia@example.com。", "已发送到[email 1]。"],
    ["Call (415) 555-0132 or 415.555.0199.", "Call [phone 1] or [phone 2]."],
    ["1-800-555-0100, 212 555 0100", "[phone 1], [phone 2]"],
    ["+14155550132 and +44 (0)20 7946 0958", "[phone 1] and [phone 2]"],
    ["on 020 7946 0958 or 06 19 41 27 70", "on [phone 1] or [phone 2]"],
    ['{"phone_number": "4155550132"}', '{"phone_number": "[phone 1]"}'],
    ["Your mobile number is now **07700900123**", "Your mobile number is now **[phone 1]**"],
    ["Yours:\\n415-555-0132\\n4111111111111111", "Yours:\\n[phone 1]\\n[card 1]"],
    ["415-555-0132x12 or 001-212-555-0100x4821", "[phone 1]x12 or [phone 2]x4821"],
    ["call me at 555-0132", "call me at [phone 1]"],
    // The networks' published test numbers.
    ["Charged 4111 1111 1111 1111 12/29", "Charged [card 1] 12/29"],
    ["5555-5555-5555-4444, 378282246310005, 3714 496353 98431", "[card 1], [card 2], [card 3]"],
    ["with 6011111111111117 or 2223003122003222.", "with [card 1] or [card 2]."],
    ["card number: 1234 5678 9012 3456", "card number: [card 1]"],
    [`Use ${key("sk-ant-api03-")} or ${key("ghp_")}.`, "Use [key 1] or [key 2]."],
    [`${key("sk_test_")} ${key("AKIA")} ${JWT}`, "[key 1] [key 2] [key 3]"],
    [`Authorization: Bearer ${key("")}`, "Authorization: Bearer [key 1]"],
    ["postgres://app:s3cret@db.example.com/shop", "postgres://app:[key 1]@db.example.com/shop"],
    [
      '{"api_key": "9f8e7d6c5b4a"} Your password is Tr0ub4dor&3.',
      '{"api_key": "[key 1]"} Your password is [key 2].',
    ],
    [`AWS_SECRET_ACCESS_KEY=${key("wJal/")}`, "AWS_SECRET_ACCESS_KEY=[key 1]"],
    [`-----BEGIN RSA ${"PRIVATE"} KEY-----\nMIIB\nAAAA\n-----END RSA PRIVATE KEY----- ok`, "[key 1] ok"],
  ])("hides %s", (text, masked) => {
    expect(createMask()(text)).toBe(masked);
    expect(createMask()(masked)).toBe(masked);
  });

  it.each([
    "Order #W2378156, item 9045948550, tracking 727324521932, ticket 1801234567890",
    "Order 112-1234567-1234567 and order number 415-555-0132",
    "Flight HAT136 on 2024-05-20 15:00:00, or 05-20-2024, 01.02.2024 10:30, +1 2024-05-15",
    "$1,234,567.89, €1 234 567 890, +12345678.90, 652.61 - 642.72, 0.046415888336127795",
    "credit_card_4421486, the card ending in 4959530, gift card 1234567890123",
    "Smartphone: 1801728040. The phone was 1299.99, bought 2024-05-15",
    "1798888073561565532 at 1771237538747342, transaction id 4111111111111111",
    "4111 1111 1111 1112 has no check digit",
    "41111111-1111-1111-8111-411111111111 10.42.0.26:8080 192.168.100.1000 v1.2.840.10008",
    "react@19.3.1, logo@2x.png, git@github.com:team/app.git, @mia",
    "Reset the password for Mia. The secret is patience. token=None, password=get_password(1), max_tokens=4096",
    "sk-learn-is-not-a-key-at-all, task-A1b2C3d4E5f6G7h8I9j0",
    "@@ -100,200 +1000,2000 @@ 100 200 300 4000",
  ])("leaves %s", (text) => {
    expect(createMask()(text)).toBe(text);
  });

  it("gives one value one name in every text, however it is written", () => {
    const mask = createMask();
    expect(mask("a@example.com, b@example.com, +1 415 555 0132")).toBe("[email 1], [email 2], [phone 1]");
    expect(mask("B@example.com, (415) 555-0132")).toBe("[email 2], [phone 1]");
  });

  it("hides a value that is known from elsewhere, also when a shortened text holds only its start", () => {
    const mask = createMask({ known: findSensitive('{"phone": "4155550132", "to": "mia.li@example.com"}') });
    expect(mask("Changed it to 4155550132, not 94155550132")).toBe(
      "Changed it to [phone 1], not 94155550132",
    );
    expect(mask("Wrote to mia.li@ex… and to mia.lo…")).toBe("Wrote to [email 1]… and to mia.lo…");
  });

  it("hides the middle of a long private value, shown from where it differs", () => {
    const mask = createMask({
      privateValues: ["Second floor, behind the bakery, 12 Secret Lane, Northtown"],
    });
    expect(mask("Set it to …the bakery, 12 Secret Lane, Northtown. It should be …the bakery, 12 Sec…")).toBe(
      "Set it to …•••. It should be …•••…",
    );
  });

  it("hides private values whole, and no less of an address that holds one", () => {
    const privateValues = ["Li", "1", "12 Secret\nLane", "a@example.com"];
    const text = "Mia Li, 12 secret lane, 1234, mia.li@example.com, a@example.com";
    expect(createMask({ privateValues })(text)).toBe("Mia •••, •••, 1234, [email 1], •••");
    expect(createMask({ privateValues, sensitive: false })("Li, b@example.com")).toBe("•••, b@example.com");
  });
});
