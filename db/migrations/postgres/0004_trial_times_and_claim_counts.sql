ALTER TABLE "trial_facts" ADD COLUMN "claims" bigint;
ALTER TABLE "trial_facts" ADD COLUMN "supported_claims" bigint;
ALTER TABLE "trials" ADD COLUMN "at" bigint;
