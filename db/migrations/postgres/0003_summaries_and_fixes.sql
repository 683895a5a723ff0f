CREATE TABLE "mode_fixes" (
	"id" bigint PRIMARY KEY NOT NULL,
	"mode_id" bigint NOT NULL,
	"fixed" bigint NOT NULL,
	"link" text COLLATE "C" NOT NULL,
	"person_id" bigint,
	"at" bigint NOT NULL
);

CREATE TABLE "round_summaries" (
	"id" bigint PRIMARY KEY NOT NULL,
	"round_id" bigint NOT NULL,
	"text" text COLLATE "C" NOT NULL,
	"person_id" bigint,
	"at" bigint NOT NULL
);

ALTER TABLE "mode_fixes" ADD CONSTRAINT "mode_fixes_mode_id_modes_id_fk" FOREIGN KEY ("mode_id") REFERENCES "modes"("id") ON DELETE no action ON UPDATE no action;
ALTER TABLE "mode_fixes" ADD CONSTRAINT "mode_fixes_person_id_people_id_fk" FOREIGN KEY ("person_id") REFERENCES "people"("id") ON DELETE no action ON UPDATE no action;
ALTER TABLE "round_summaries" ADD CONSTRAINT "round_summaries_round_id_rounds_id_fk" FOREIGN KEY ("round_id") REFERENCES "rounds"("id") ON DELETE no action ON UPDATE no action;
ALTER TABLE "round_summaries" ADD CONSTRAINT "round_summaries_person_id_people_id_fk" FOREIGN KEY ("person_id") REFERENCES "people"("id") ON DELETE no action ON UPDATE no action;
CREATE INDEX "mode_fixes_mode" ON "mode_fixes" USING btree ("mode_id");
CREATE INDEX "round_summaries_round" ON "round_summaries" USING btree ("round_id");
