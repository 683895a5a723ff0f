import { desc, eq } from "drizzle-orm";
import { refuseStale, type Version } from "~/domain/saving";
import { people, rubrics } from "~db/schema/projects";
import { append } from "~db/store/ids";
import type { Db } from "~db/store/store";
import { authorId, type Scope } from "../scope";

export interface Rubric {
  version: number;
  text: string;
}

export async function currentRubric(db: Db, projectId: number): Promise<Rubric> {
  const latest = await db
    .select({ version: rubrics.version, text: rubrics.text })
    .from(rubrics)
    .where(eq(rubrics.projectId, projectId))
    .orderBy(desc(rubrics.version))
    .limit(1)
    .get();
  return latest ?? { version: 0, text: "" };
}

/** Appends a version, unless the text is unchanged. */
export function saveRubric({ store, project, viewer }: Scope, text: string, seen?: Version): Promise<Rubric> {
  return store.write(async (tx) => {
    const current = await currentRubric(tx, project.id);
    if (current.text === text.trim()) return current;
    refuseStale(seen, { text: current.text });
    const rubric = { version: current.version + 1, text: text.trim() };
    await append(tx, rubrics, [
      { ...rubric, projectId: project.id, personId: authorId({ viewer }), at: Date.now() },
    ]);
    return rubric;
  });
}

export interface RubricVersion {
  version: number;
  text: string;
  author: string | null;
  at: number;
}

/** Newest first. */
export function rubricHistory({ store, project }: Scope): Promise<RubricVersion[]> {
  return store.db
    .select({ version: rubrics.version, text: rubrics.text, author: people.name, at: rubrics.at })
    .from(rubrics)
    .leftJoin(people, eq(people.id, rubrics.personId))
    .where(eq(rubrics.projectId, project.id))
    .orderBy(desc(rubrics.version));
}
