ALTER TABLE "trial_facts" ADD COLUMN "patterns" text COLLATE "C";
ALTER TABLE "trial_facts" ADD COLUMN "pattern_names" text COLLATE "C";
ALTER TABLE "trial_facts" ADD COLUMN "examples" text COLLATE "C";
CREATE INDEX "trial_facts_patterns" ON "trial_facts" USING btree ("run_id","patterns");
