import type { ReactNode } from "react";
import { Form, useSearchParams } from "react-router";
import { plural } from "~/domain/format";
import type { CardList } from "~/services/cards/cards";
import { DataTable } from "../ui/data-table";
import { Select } from "../ui/field";
import { Pager } from "../ui/pager";
import { Empty, Panel } from "../ui/panel";
import { EditCardButton } from "./edit-card-button";

export function CardTable({
  list,
  runs,
}: {
  list: CardList;
  runs: { id: number; name: string }[];
}): ReactNode {
  const [query] = useSearchParams();
  const finder = (
    <Form className="flex flex-wrap gap-2 text-ink" preventScrollReset>
      <Select
        name="run"
        aria-label="Run"
        className="max-w-56"
        value={query.get("run") ?? ""}
        onChange={({ target }) => target.form?.requestSubmit()}
        none="All runs"
        options={runs}
      />
      <input
        type="search"
        name="q"
        aria-label="Find a card"
        placeholder="Find a card"
        className="input"
        defaultValue={query.get("q") ?? ""}
      />
    </Form>
  );
  return (
    <Panel title={plural(list.total, "card")} aside={finder} flush>
      {list.cards.length === 0 ? (
        <Empty>
          {runs.length > 0 ? "No card matches." : "Each task gets a card when its first trial is imported."}
        </Empty>
      ) : (
        <DataTable head={[["Task", "w-1/2"], "Done when"]} actions="Card">
          {list.cards.map((card) => (
            <tr key={card.id} className="wrap-anywhere">
              <td>
                <span className="mr-1 font-semibold">
                  Task <bdi>{card.name}</bdi>
                </span>{" "}
                {card.family && <bdi className="chip mr-1 whitespace-normal">{card.family}</bdi>}
                {card.suite === "regression" && <span className="chip mr-1">regression</span>}
                {card.referenceTrialId !== null && <span className="chip">has a reference</span>}
                <p dir="auto" className="line-clamp-1 text-[13px] text-muted">
                  {card.title}
                </p>
              </td>
              <td>
                <bdi className={card.done ? "" : "text-muted"}>
                  {card.done || (card.goalHidden ? "Kept from you during a round" : "Not written yet")}
                </bdi>{" "}
                {card.cardVersion > 0 && <span className="chip">version {card.cardVersion}</span>}
                {card.lookHere && (
                  <p className="text-[13px] text-muted">
                    Look here: <bdi>{card.lookHere}</bdi>
                  </p>
                )}
              </td>
              <td className="text-right">
                {!card.goalHidden && (
                  <EditCardButton taskId={card.id} task={card.name} className="button button-small">
                    Edit<span className="sr-only"> the card of task {card.name}</span>
                  </EditCardButton>
                )}
              </td>
            </tr>
          ))}
        </DataTable>
      )}
      <Pager page={list.page} pages={Math.ceil(list.total / list.pageSize)} />
    </Panel>
  );
}
