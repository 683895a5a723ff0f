ALTER TABLE `trial_facts` ADD `claims` integer;--> statement-breakpoint
ALTER TABLE `trial_facts` ADD `supported_claims` integer;--> statement-breakpoint
ALTER TABLE `trials` ADD `at` integer;