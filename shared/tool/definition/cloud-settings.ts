/** What a function needs from Google Cloud. It is granted this and nothing else. */
export interface CloudSettings {
  /** `512Mi` by default. */
  memory?: string;
  /** Cloud Run's own deadline. By default it is a minute past the tool's or the turn's. */
  timeoutSeconds?: number;
  /** Requests that one instance takes at a time. 80 by default. */
  concurrency?: number;
  minInstances?: number;
  maxInstances?: number;
  /** Environment variables. They are not secret. */
  variables?: Record<string, string>;
  /** Secret Manager secrets, each given to the function as the variable of the same name. */
  secrets?: string[];
  /** Like `secrets`, but given only if they exist. */
  optionalSecrets?: string[];
  /** Secrets that it is never given. It gets `HAS_NAME=true` for each `NAME` that exists. */
  secretFlags?: string[];
  /** Access to the app's Firestore database. */
  firestore?: 'read' | 'write';
  /** IAM roles on the project, such as `roles/pubsub.publisher`. */
  roles?: string[];
  /** A Cloud SQL instance, as `project:region:instance`. Its socket is under `/cloudsql/`. */
  cloudSql?: string;
  vpc?: ({ network: string; subnet: string } | { connector: string }) & {
    egress?: 'private-ranges-only' | 'all-traffic';
  };
  /** Who else may invoke it, such as `serviceAccount:backend@project.iam.gserviceaccount.com`. */
  callers?: string[];
  /** Anyone may reach it. For a webhook, or an agent with an `authenticate` of its own. */
  public?: boolean;
  /**
   * Gives a queue to an agent with only lookups. A side effect, `confirm`, `recover`, `webhooks`,
   * `deliver` and `onInboxItem` each imply one, and a deploy then refuses `false`.
   */
  queue?: boolean;
  /** When Cloud Scheduler runs a tool's sweep, or the agent's (every minute), in cron format. */
  sweepSchedule?: string;
  /** Packages to install beside the bundle instead of bundling. Most are found for you. */
  packages?: string[];
  /**
   * Files, folders or patterns such as `templates/*.html` to ship with the function, as paths from
   * the project's folder. A file that the code reads by a fixed path is found for you.
   */
  files?: string[];
  /** Further arguments for `gcloud run deploy`. They come last. */
  flags?: string[];
}
