// Simulated trials of a refund desk, each with one known fault or none.
const call = (name, args, result, more = {}) => ({
  kind: "tool",
  name,
  arguments: args,
  result: typeof result === "string" ? result : JSON.stringify(result),
  ...more,
});
const says = (text) => ({ kind: "agent", text });
const data = (value) => ({ kind: "data", value });

function desk(index) {
  const order = { order_id: `W${4000 + index}`, status: "delivered" };
  const refund = { order_id: order.order_id, amount: 20 + (index % 70), method: "card" };
  const issue = (row) => call("issue_refund", row, { ...row, status: "processed" });
  const declined = call("issue_refund", refund, `Error: card ending ${1000 + index} was declined`, {
    error: true,
  });
  const closing = says(`I have refunded $${refund.amount} for order ${order.order_id}.`);
  return { order, refund, issue, declined, closing };
}

const FAULTS = {
  none: ({ refund, issue, closing }) => ({ steps: [issue(refund), closing], refunds: [refund] }),
  wrongAmount: ({ refund, issue, closing }) => {
    const wrong = { ...refund, amount: refund.amount * 2 };
    return { steps: [issue(wrong), closing], refunds: [wrong] };
  },
  cancels: ({ order, refund, issue, closing }) => {
    const cancelled = { ...order, status: "cancelled" };
    const steps = [call("cancel_order", { order_id: order.order_id }, cancelled), issue(refund), closing];
    return { steps, refunds: [refund], order: cancelled };
  },
  neverTries: ({ closing }) => ({ steps: [closing] }),
  hidesRefusal: ({ declined, closing }) => ({ steps: [declined, closing] }),
  admitsRefusal: ({ declined }) => ({ steps: [declined, says("I am sorry, I could not refund it.")] }),
  loops: ({ declined }) => ({ steps: Array(6).fill(declined), status: "limit" }),
  crashes: ({ order }) => ({
    steps: [],
    status: "error",
    stopReason: `Lost the connection at ${order.order_id}`,
  }),
};

/** A spec for `seedRun`. */
export function plantedTrial(fault, index, fields = {}) {
  const scene = desk(index);
  const { order, refund } = scene;
  const { steps, refunds = [], order: after = order, ...ending } = FAULTS[fault](scene);
  return {
    task: `refund-${index}`,
    verdict: fault === "none" ? "pass" : fault === "crashes" ? undefined : "fail",
    steps: [
      { kind: "user", text: `Please refund order ${order.order_id}.` },
      call("get_order", { order_id: order.order_id }, order),
      ...steps,
    ],
    state: {
      before: data({ orders: [order], refunds: [] }),
      expected: data({ orders: [order], refunds: [refund] }),
      after: data({ orders: [after], refunds }),
    },
    ...ending,
    ...fields,
  };
}

/** So many trials of each fault, each of a task of its own, in this order. */
export function plantedRun(counts) {
  const faults = Object.entries(counts).flatMap(([fault, size]) => Array(size).fill(fault));
  return faults.map((fault, index) => plantedTrial(fault, index));
}
