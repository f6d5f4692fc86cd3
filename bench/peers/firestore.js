import { Firestore } from '@google-cloud/firestore';
import { GoogleAuth, OAuth2Client } from 'google-auth-library';

// With a token and a project, the client looks for no credentials.
const projectId = process.env.GOOGLE_CLOUD_PROJECT;
const authClient = new OAuth2Client();
authClient.setCredentials({ access_token: 'owner' });

export const firestore = new Firestore({
  preferRest: !process.env.OVER_GRPC,
  projectId,
  auth: new GoogleAuth({ authClient, projectId }),
});
