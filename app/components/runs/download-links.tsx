import type { ReactNode } from "react";
import { useProjectPath } from "../layout/project-path";
import { DownloadLink } from "../ui/download-link";

export function DownloadLinks({ route, query }: { route: string; query: Record<string, string> }): ReactNode {
  const path = useProjectPath();
  const link = (format: string, name: string): ReactNode => (
    <DownloadLink className="link" href={path(`${route}?${new URLSearchParams({ ...query, format })}`)}>
      {name}
    </DownloadLink>
  );
  return (
    <span>
      Save as {link("html", "HTML")} or {link("markdown", "Markdown")}
    </span>
  );
}
