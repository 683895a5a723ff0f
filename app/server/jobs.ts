// The services that can run in a process of their own. Each loads only when asked for, so that the process starts quickly.
export const JOBS = {
  catchUp: () => import("~/services/derived"),
  catchUpFor: () => import("~/services/runs/trial-selection"),
  deriveFacts: () => import("~/services/evidence/facts"),
  createRound: () => import("~/services/rounds/create-round"),
  grade: () => import("~/services/graders/grade"),
  importVerdicts: () => import("~/services/graders/import-verdicts"),
  chooseVersion: () => import("~/services/graders/history"),
  removeGrader: () => import("~/services/graders/history"),
  undoGraderChange: () => import("~/services/graders/history"),
  importLabels: () => import("~/services/import/import-labels"),
  undoLabelImport: () => import("~/services/import/import-labels"),
  importPaths: () => import("~/services/import/import-paths"),
  importUpload: () => import("~/services/import/uploads"),
  chooseCutoff: () => import("~/services/import/run-scores"),
  mappingView: () => import("~/services/import/uploads"),
  deleteRun: () => import("~/services/backup/delete-run"),
  purgeRun: () => import("~/services/backup/purge"),
};

export type JobName = keyof typeof JOBS;

type ModuleOf<Name extends JobName> = Awaited<ReturnType<(typeof JOBS)[Name]>>;

/** The service of that name. Its first argument is a scope or a store, and the others plain data or a callback for progress. */
export type Job<Name extends JobName> = Extract<
  ModuleOf<Name>[Name & keyof ModuleOf<Name>],
  (...args: never[]) => Promise<unknown>
>;
