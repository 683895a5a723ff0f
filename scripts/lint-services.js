// Two rules for oxlint about app/services: imports point one way, and answers are read through `visibility`.
import { dirname, relative, resolve, sep } from "node:path";

const SERVICES = resolve(import.meta.dirname, "../app/services");

/** Each folder or file may import those before it. */
const ORDER = [
  ["scope", "freshness", "trials", "projects", "accounts"],
  ["visibility"],
  ["evidence", "search", "runs", "transcript", "cards"],
  ["labels", "sampling", "rounds", "join"],
  ["modes", "graders", "review"],
  ["documents", "reports"],
  ["import", "export", "backup", "sample", "derived", "home", "store"],
].flat();

/** They return answers whoever asks. */
const RAW_READERS = ["verdictsOf", "historiesOf", "tagsOf", "tagEventsOf", "activeModes"];
/** They hold what one person said of one trial. A file that queries one needs `visibility` for its conditions. */
const RAW_TABLES = ["labels", "resolutions", "stepNotes"];

/** Where answers are read in order to write or to total them, and none is sent to anyone. */
const SENDS_NO_ANSWER = [
  ["trials/", "visibility/", "labels/", "import/", "backup/", "sample/"],
  ["modes/taxonomy", "modes/board", "graders/measure"],
  ["rounds/second-look", "rounds/reviewers"],
].flat();

/** @typedef {{ source: { value: string }, importKind?: string, specifiers: { imported?: { name: string } }[] }} Import */
/** @typedef {{ filename: string, report(problem: { node: object, message: string }): void }} Context */

/** @param {string} path */
function withinServices(path) {
  return relative(SERVICES, path).replaceAll(sep, "/").replace(/\.ts$/, "");
}

/** @param {Context} context @param {Import} node */
function targetOf({ filename }, { source: { value } }) {
  if (value.startsWith("~/services/")) return value.slice("~/services/".length);
  return value.startsWith(".") ? withinServices(resolve(dirname(filename), value)) : "..";
}

const serviceOrder = {
  /** @param {Context} context */
  create(context) {
    const [own = ""] = withinServices(context.filename).split("/");
    /** @param {Import | { source: null }} node */
    function check(node) {
      if (own === ".." || !node.source) return;
      const [target = ""] = targetOf(context, node).split("/");
      if (!ORDER.includes(own))
        context.report({ node, message: `Give ${own} a place in scripts/lint-services.js.` });
      else if (ORDER.indexOf(target) > ORDER.indexOf(own))
        context.report({
          node,
          message: `${target} comes after ${own}. Move what both need to an earlier folder.`,
        });
    }
    return { ImportDeclaration: check, ExportNamedDeclaration: check, ExportAllDeclaration: check };
  },
};

const rawReaders = {
  /** @param {Context} context */
  create: (context) => ({
    /** @param {{ body: ({ type: string } & Import)[] }} program */
    Program({ body }) {
      const own = withinServices(context.filename);
      if (SENDS_NO_ANSWER.some((place) => own.startsWith(place))) return;
      const imports = body.filter(
        ({ type, importKind }) => type === "ImportDeclaration" && importKind !== "type",
      );
      const asks = imports.some((node) => targetOf(context, node).startsWith("visibility/"));
      for (const node of imports) {
        const forbidden = node.source.value.startsWith("~db/schema/")
          ? asks
            ? []
            : RAW_TABLES
          : RAW_READERS;
        for (const { imported } of node.specifiers)
          if (imported && forbidden.includes(imported.name))
            context.report({
              node,
              message: `${imported.name} is not blind. Read answers through services/visibility.`,
            });
      }
    },
  }),
};

export default {
  meta: { name: "readback" },
  rules: { "service-order": serviceOrder, "raw-readers": rawReaders },
};
