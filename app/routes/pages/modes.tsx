import type { ReactNode } from "react";
import { Outlet } from "react-router";
import { useProjectPath } from "~/components/layout/project-path";
import { Page } from "~/components/ui/page";
import { Tabs } from "~/components/ui/tabs";

export default function Modes(): ReactNode {
  const path = useProjectPath();
  return (
    <Page
      title="Failure modes"
      lead="The ways in which the agent fails, named by the people who read its trials."
    >
      <Tabs
        label="Failure modes"
        tabs={[
          { to: path("/modes"), name: "Overview", end: true },
          { to: path("/modes/sort"), name: "Sort notes" },
          { to: path("/modes/list"), name: "All modes" },
        ]}
      />
      <Outlet />
    </Page>
  );
}
