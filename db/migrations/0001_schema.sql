CREATE TABLE "checkpoints" (
	"number" integer PRIMARY KEY NOT NULL,
	"created_at" timestamp with time zone NOT NULL,
	"signed" text NOT NULL,
	"manifest" jsonb NOT NULL
);
--> statement-breakpoint
CREATE TABLE "device_chains" (
	"device_id" uuid PRIMARY KEY NOT NULL,
	"seq" bigint NOT NULL,
	"hash" text NOT NULL,
	"recent_blocks" jsonb NOT NULL
);
--> statement-breakpoint
CREATE TABLE "event_batches" (
	"id" bigserial PRIMARY KEY NOT NULL,
	"month" text NOT NULL,
	"received_at" timestamp with time zone NOT NULL,
	"size" integer NOT NULL,
	"leaves" jsonb NOT NULL,
	"digest" text NOT NULL,
	"counted" boolean DEFAULT false NOT NULL,
	"checkpoint" integer
);
--> statement-breakpoint
CREATE TABLE "event_counts" (
	"grain" text NOT NULL,
	"dimension" text NOT NULL,
	"start" timestamp with time zone NOT NULL,
	"value" text NOT NULL,
	"deny" integer NOT NULL,
	"ask" integer NOT NULL,
	"warn" integer NOT NULL,
	"log" integer NOT NULL,
	"pass" integer NOT NULL,
	CONSTRAINT "event_counts_grain_dimension_start_value_pk" PRIMARY KEY("grain","dimension","start","value")
);
--> statement-breakpoint
CREATE TABLE "event_groups" (
	"key" text PRIMARY KEY NOT NULL,
	"rule_id" text NOT NULL,
	"count" bigint NOT NULL,
	"first_seen" timestamp with time zone NOT NULL,
	"last_seen" timestamp with time zone NOT NULL,
	"last_event_id" uuid NOT NULL,
	"status" text DEFAULT 'open' NOT NULL,
	"status_at" timestamp with time zone,
	"reopened" boolean DEFAULT false NOT NULL
);
--> statement-breakpoint
CREATE TABLE "forwarders" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"url" text NOT NULL,
	"sealed_headers" text NOT NULL,
	"checkpoint" integer NOT NULL,
	"part" integer DEFAULT 0 NOT NULL,
	"sent" bigint DEFAULT 0 NOT NULL,
	"rejected" bigint DEFAULT 0 NOT NULL,
	"failures" integer DEFAULT 0 NOT NULL,
	"last_error" text,
	"retry_at" timestamp with time zone DEFAULT now() NOT NULL,
	"sent_at" timestamp with time zone,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "group_notes" (
	"id" bigserial PRIMARY KEY NOT NULL,
	"group_key" text NOT NULL,
	"author" text NOT NULL,
	"status" text,
	"comment" text,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "removed_months" (
	"id" bigserial PRIMARY KEY NOT NULL,
	"signed" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "retention_settings" (
	"id" boolean PRIMARY KEY DEFAULT true NOT NULL,
	"days" integer NOT NULL,
	"legal_hold" boolean NOT NULL
);
--> statement-breakpoint
CREATE TABLE "saved_searches" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"name" text NOT NULL,
	"query" text NOT NULL,
	"threshold" integer,
	"window_minutes" integer NOT NULL,
	"created_by" text NOT NULL,
	"fired_at" timestamp with time zone,
	CONSTRAINT "saved_searches_name_unique" UNIQUE("name")
);
--> statement-breakpoint
ALTER TABLE "group_notes" ADD CONSTRAINT "group_notes_group_key_event_groups_key_fk" FOREIGN KEY ("group_key") REFERENCES "public"."event_groups"("key") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "checkpoints_created_at_index" ON "checkpoints" USING btree ("created_at");--> statement-breakpoint
CREATE INDEX "event_batches_received_at_index" ON "event_batches" USING btree ("received_at");--> statement-breakpoint
CREATE INDEX "event_batches_checkpoint_index" ON "event_batches" USING btree ("checkpoint");--> statement-breakpoint
CREATE INDEX "event_batches_uncounted" ON "event_batches" USING btree ("id") WHERE not counted;--> statement-breakpoint
CREATE INDEX "event_groups_status_last_seen_index" ON "event_groups" USING btree ("status","last_seen");--> statement-breakpoint
CREATE INDEX "event_groups_status_count_index" ON "event_groups" USING btree ("status","count");--> statement-breakpoint
CREATE INDEX "group_notes_group_key_index" ON "group_notes" USING btree ("group_key");