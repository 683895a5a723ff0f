DROP INDEX "people_nameKey_unique";
CREATE INDEX "people_name" ON "people" USING btree ("name_key");
ALTER TABLE "accounts" DROP COLUMN "first_owner";
