/** What a function needs from Google Cloud. It is granted this and nothing else. */
export interface CloudSettings {
  /** Secret Manager secrets, each given to the function as the variable of the same name. */
  secrets?: string[];
  /** Like `secrets`, but given only if they exist. */
  optionalSecrets?: string[];
  /** Access to the app's Firestore database. */
  firestore?: 'read' | 'write';
}
