// A mode marked as fixed: on its own page, and in the notice that it has returned.
import { Fragment, type ReactNode } from "react";
import { plural } from "~/domain/format";
import { isWebAddress, MAX_FIX_LINK_LENGTH } from "~/domain/modes/fix-link";
import type { FixedMode, FixMark } from "~/services/modes/fixes";
import { useProjectPath } from "../layout/project-path";
import { useVisitor } from "../layout/visitor";
import { SaveForm } from "../saving/save-form";
import { Day } from "../ui/day";
import { Details } from "../ui/details";
import { DialogButton } from "../ui/dialog";
import { InputField, SubmitButton } from "../ui/field";
import { Notice } from "../ui/notice";
import { ButtonLink, PageLink } from "../ui/page-link";

export function ReturnedModes({ modes }: { modes: FixedMode[] }): ReactNode {
  return modes.map((fix) => (
    <Notice
      key={fix.modeId}
      tone="warning"
      action={<ButtonLink to={`/modes/${fix.modeId}`}>See the mode</ButtonLink>}
    >
      <strong className="font-semibold">
        “<bdi>{fix.mode}</bdi>” is back
      </strong>{" "}
      in <Returns fix={fix} />. It was marked as fixed <Marked {...fix} />.
    </Notice>
  ));
}

export function MarkFixedButton({ modeId, fix }: { modeId: number; fix: FixedMode | null }): ReactNode {
  const path = useProjectPath();
  if (fix?.returnedIn.length === 0) return null;
  return (
    <DialogButton
      label={fix ? "Mark as fixed again" : "Mark as fixed"}
      description="Home will say if a trial of any run imported from now on is tagged with this mode."
    >
      {(close) => (
        <SaveForm
          action={path(`/data/modes/${modeId}/fix`)}
          draft={`fix ${modeId}`}
          onSaved={close}
          className="flex flex-col gap-3"
        >
          <InputField
            label="Link to the fix"
            hint="A web address, or words such as a ticket’s number. It may be empty."
            name="link"
            dir="auto"
            autoComplete="off"
            maxLength={MAX_FIX_LINK_LENGTH}
          />
          <SubmitButton intent="fix" className="self-start">
            Mark as fixed
          </SubmitButton>
        </SaveForm>
      )}
    </DialogButton>
  );
}

export function FixStatus({ fix, marks }: { fix: FixedMode | null; marks: FixMark[] }): ReactNode {
  const mayEdit = useVisitor().may("reviewer");
  const path = useProjectPath();
  const takeBack = mayEdit && fix && (
    <SaveForm action={path(`/data/modes/${fix.modeId}/fix`)} draft={false}>
      <SubmitButton quiet intent="reopen">
        Not fixed after all
      </SubmitButton>
    </SaveForm>
  );
  return (
    <>
      {fix && (
        <Notice tone={fix.returnedIn.length > 0 ? "warning" : "good"} action={takeBack}>
          Marked as fixed <Marked {...fix} />.{" "}
          {fix.returnedIn.length > 0 ? (
            <>
              <strong className="font-semibold">It is back</strong> in <Returns fix={fix} />.
            </>
          ) : (
            "No trial that you can see in a later run is tagged with it."
          )}
        </Notice>
      )}
      {marks.length > 1 && (
        <Details summary="Every time that it was marked">
          <ul className="text-muted">
            {marks.map((mark) => (
              <li key={mark.id} className="wrap-anywhere">
                {mark.fixed ? "Marked as fixed" : "Taken back"} <Marked {...mark} />
              </li>
            ))}
          </ul>
        </Details>
      )}
    </>
  );
}

function Marked({ at, author, link }: Pick<FixMark, "at" | "author" | "link">): ReactNode {
  const where = isWebAddress(link) ? (
    <a className="link" href={link} rel="noreferrer">
      {link.replace(/^https?:\/\//i, "")}
    </a>
  ) : (
    <bdi>{link}</bdi>
  );
  return (
    <>
      on <Day at={at} />
      {author && ` by ${author}`}
      {link && <> ({where})</>}
    </>
  );
}

function Returns({ fix: { modeId, returnedIn } }: { fix: FixedMode }): ReactNode {
  return returnedIn.map(({ id, name, trials }, index) => (
    <Fragment key={id}>
      {index > 0 && ", "}
      <PageLink to={`/modes/${modeId}?run=${id}`}>
        {plural(trials, "trial")} of {name}
      </PageLink>
    </Fragment>
  ));
}
