CREATE TABLE `mode_fixes` (
	`id` integer PRIMARY KEY NOT NULL,
	`mode_id` integer NOT NULL,
	`fixed` integer NOT NULL,
	`link` text NOT NULL,
	`person_id` integer,
	`at` integer NOT NULL,
	FOREIGN KEY (`mode_id`) REFERENCES `modes`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`person_id`) REFERENCES `people`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE INDEX `mode_fixes_mode` ON `mode_fixes` (`mode_id`);--> statement-breakpoint
CREATE TABLE `round_summaries` (
	`id` integer PRIMARY KEY NOT NULL,
	`round_id` integer NOT NULL,
	`text` text NOT NULL,
	`person_id` integer,
	`at` integer NOT NULL,
	FOREIGN KEY (`round_id`) REFERENCES `rounds`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`person_id`) REFERENCES `people`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE INDEX `round_summaries_round` ON `round_summaries` (`round_id`);