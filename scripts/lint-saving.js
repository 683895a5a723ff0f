// A rule for oxlint: whatever a page saves goes through app/components/saving.

/** They post behind its back, or keep work where the next person finds it. */
const OTHER_WAYS = ["useFetcher", "useSubmit", "useActionData", "localStorage"];
const FIELDS = ["input", "textarea", "select", "Select", "InputField", "NameField", "SelectField", "Choice"];
const NEVER_DRAFTED = ["hidden", "password", "file"];

/** Nobody is signed in there, so a draft would have no author. */
const WITHOUT_AUTHOR = /[/\\](?:sign-in|name|join-screen|entrance)\.tsx$/;

/** @typedef {{ name?: { name: string }, value?: { value?: unknown, expression?: { value?: unknown } } }} Attribute */
/** @typedef {{ name: { name?: string }, attributes: Attribute[], parent: Node }} Tag */
/** @typedef {{ openingElement?: Tag, parent?: Node }} Node */
/** @typedef {{ filename: string, report(problem: { node: object, message: string }): void }} Context */

/** @param {Tag} tag @param {string} name */
function attribute({ attributes }, name) {
  const found = attributes.find((each) => each.name?.name === name);
  return found && (found.value?.value ?? found.value?.expression?.value ?? true);
}

/** @param {Node | undefined} node @returns {boolean} */
function isInUndraftedForm(node) {
  const tag = node?.openingElement;
  if (tag?.name.name === "SaveForm") return attribute(tag, "draft") === false;
  if (tag?.name.name === "FormButton") return attribute(tag, "draft") === undefined;
  return Boolean(node?.parent) && isInUndraftedForm(node?.parent);
}

const oneWayToSave = {
  /** @param {Context} context */
  create(context) {
    if (/[/\\]components[/\\]saving[/\\]/.test(context.filename)) return {};
    return {
      /** @param {{ name: string }} node */
      Identifier(node) {
        if (OTHER_WAYS.includes(node.name))
          context.report({ node, message: `Use SaveForm, useSave or useDraft, and not ${node.name}.` });
      },
      /** @param {Tag} node */
      JSXOpeningElement(node) {
        const { name = "" } = node.name;
        const posts =
          name === "Form"
            ? attribute(node, "method")
            : name === "form" && attribute(node, "role") !== "search";
        if (posts) context.report({ node, message: "A form that saves is a SaveForm." });
        const isTyped =
          FIELDS.includes(name) && NEVER_DRAFTED.every((type) => type !== attribute(node, "type"));
        if (isTyped && !WITHOUT_AUTHOR.test(context.filename) && isInUndraftedForm(node.parent))
          context.report({ node, message: "Name this form's draft, or what is typed here is lost on Back." });
      },
    };
  },
};

export default { meta: { name: "saving" }, rules: { "one-way": oneWayToSave } };
