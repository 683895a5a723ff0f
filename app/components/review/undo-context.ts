import { createContext } from "react";

/** Makes something the last action, given the way to take it back. Only the review screen has an undo. */
export const UndoContext = createContext<(takeBack: () => void) => void>(() => undefined);
