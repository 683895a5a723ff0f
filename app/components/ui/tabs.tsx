import type { ReactNode } from "react";
import { NavLink } from "react-router";

/** Links between the sub-pages of one screen. */
export function Tabs({
  label,
  tabs,
  children,
}: {
  label: string;
  tabs: { to: string; name: ReactNode; end?: boolean }[];
  /** Links that leave the screen, set apart from its tabs. */
  children?: ReactNode;
}): ReactNode {
  return (
    <nav aria-label={label} className="flex flex-wrap gap-x-5">
      {tabs.map(({ to, name, end }) => (
        <NavLink key={to} to={to} end={end} preventScrollReset className="tab">
          {name}
        </NavLink>
      ))}
      {children && <div className="ml-auto flex items-center gap-x-4 text-[13px]">{children}</div>}
    </nav>
  );
}
