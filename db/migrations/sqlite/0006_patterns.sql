ALTER TABLE `trial_facts` ADD `patterns` text;--> statement-breakpoint
ALTER TABLE `trial_facts` ADD `pattern_names` text;--> statement-breakpoint
ALTER TABLE `trial_facts` ADD `examples` text;--> statement-breakpoint
CREATE INDEX `trial_facts_patterns` ON `trial_facts` (`run_id`,`patterns`);