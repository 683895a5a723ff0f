import { Component, type ReactNode } from "react";

/** A part that fails, or whose code cannot be fetched, gives way to `fallback`. The page, and what is typed in it, stay. */
export class OrElse extends Component<{ fallback: ReactNode; children: ReactNode }, { failed: boolean }> {
  override state = { failed: false };

  static getDerivedStateFromError(): { failed: boolean } {
    return { failed: true };
  }

  override render(): ReactNode {
    return this.state.failed ? this.props.fallback : this.props.children;
  }
}
