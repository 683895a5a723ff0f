import { clsx } from "clsx";
import type { ReactNode } from "react";

const TONES = {
  info: "bg-accent-soft",
  good: "bg-pass-soft",
  warning: "bg-warn-soft",
  error: "bg-fail-soft",
};

interface NoticeProps {
  tone?: keyof typeof TONES;
  action?: ReactNode;
  children: ReactNode;
}

export function Notice({ tone = "info", action, children }: NoticeProps): ReactNode {
  return (
    <div
      role={tone === "error" ? "alert" : "status"}
      className={clsx(
        "flex flex-wrap items-center justify-between gap-x-4 gap-y-2 rounded-lg px-3.5 py-2.5",
        TONES[tone],
      )}
    >
      <div className="min-w-0 flex-1 basis-64 wrap-anywhere whitespace-pre-line">{children}</div>
      {action}
    </div>
  );
}
