import { OAuth2Client } from 'google-auth-library';

/** The client's options for a loopback model, by 'API key' or on 'Vertex'. */
export function geminiOptions(backend, baseUrl) {
  const httpOptions = { baseUrl };
  if (backend !== 'Vertex') return { apiKey: 'test', httpOptions };
  const authClient = new OAuth2Client();
  authClient.setCredentials({ access_token: 'fixed' });
  return {
    enterprise: true,
    project: 'demo',
    location: 'global',
    googleAuthOptions: { authClient },
    httpOptions,
  };
}
