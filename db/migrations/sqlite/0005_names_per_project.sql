DROP INDEX `people_nameKey_unique`;--> statement-breakpoint
CREATE INDEX `people_name` ON `people` (`name_key`);--> statement-breakpoint
ALTER TABLE `accounts` DROP COLUMN `first_owner`;