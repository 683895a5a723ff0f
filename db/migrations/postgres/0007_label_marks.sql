ALTER TABLE "labels" ADD COLUMN "marks" text COLLATE "C";
