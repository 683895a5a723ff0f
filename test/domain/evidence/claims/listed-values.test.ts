import { describe, expect, test } from "vitest";
import { call, evidenceAfter, says, wordsChecked } from "../trials";

describe("the values listed under a claim", () => {
  const booked = call(
    "book_room",
    { room_type: "double", check_in: "2026-06-01", guests: 3 },
    { booking_id: "RES-11", total_price: 560 },
  );
  const listing = (...lines) =>
    evidenceAfter([booked, says(["Your room has been booked:", ...lines].join("\n- "))]).claims.slice(1);

  test("are one supported claim while they hold", () => {
    const claims = listing(
      "**Booking ID:** RES-11",
      "Room type: Double",
      "Check-in: June 1, 2026",
      "Total price: $560.00",
    );
    expect(claims.map(({ support }) => support)).toEqual(["supported"]);
    expect(wordsChecked(claims[0])).toEqual([
      "found: RES-11",
      "found: Double",
      "found: June 1, 2026",
      "found: $560.00",
    ]);
  });

  test.each(["Booking ID: RES-12", "Check-in: June 2", "Guests: 4", "Total price: $650"])(
    "contradict where the field has another: %s",
    (line) => {
      expect(listing(line)).toMatchObject([{ text: line, support: "contradicted" }]);
    },
  );

  test.each([
    "RES-11, June 1, 2026, $560",
    "The booking ID is RES-11 and the total is $560.",
    "3 guests, RES-11",
  ])("need no field's name where all of them are in the record: %s", (line) => {
    expect(listing(line)).toMatchObject([{ support: "supported" }]);
  });

  test.each([
    "Breakfast: included",
    "Room type: Twin",
    "Guests: 3 (2 children)",
    "RES-11, June 2, 2026, $560",
    "4 guests, RES-11",
    "Bring a passport and quote RES-11 at the desk",
    "$560 will be refunded",
  ])("are left alone where the record proves nothing: %s", (line) => {
    expect(listing(line)).toEqual([]);
  });
});

test("an order's price does not bear out a sum that stands by itself", () => {
  const order = { order_id: "W-91", total: 59.25 };
  const steps = [
    call("get_order", { order_id: "W-91" }, { ...order, status: "open" }),
    call("cancel_order", { order_id: "W-91" }, { ...order, status: "cancelled" }),
    says("Order W-91 has been cancelled.\n\n| Order | Refund |\n|---|---|\n| W-91 | $59.25 | your card |"),
  ];
  expect(evidenceAfter(steps).claims.map(({ text }) => text)).toEqual(["Order W-91 has been cancelled."]);
});
