import { execFileSync } from 'node:child_process';
import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, request as send } from 'node:http';
import { createSecureServer } from 'node:http2';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { UnsecuredJWT } from 'jose';
import { onTestFinished } from 'vitest';
import { createCloudStorage } from '../support/cloud-storage.js';
import { answerGrpc } from '../support/grpc.js';
import { createFirestoreMock } from './firestore-mock.js';

export const PROJECT = 'demo-surehand';
export const hostOf = (name) => `${name}-1.us-central1.run.app`;
const FIRESTORE = 'firestore.googleapis.com';
const STORAGE = 'storage.googleapis.com';
const VERTEX = 'aiplatform.googleapis.com';

export const createIdToken = (account, audience) =>
  new UnsecuredJWT({ sub: account }).setAudience(audience).setExpirationTime('1h').encode();

async function listen(server, port) {
  await once(server.listen(port, '127.0.0.1'), 'listening');
  onTestFinished(() => void (server.close(), server.closeAllConnections?.()));
  return `127.0.0.1:${server.address().port}`;
}

/** The metadata server of one function, which gives out tokens that name it. Gives its address. */
export function startMetadataServer(account) {
  const server = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://localhost');
    const token = { access_token: `access-${account}`, expires_in: 3600, token_type: 'Bearer' };
    const answer = {
      instance: '{}',
      'project/project-id': PROJECT,
      'universe/universe-domain': 'googleapis.com',
      'instance/service-accounts/default/token': JSON.stringify(token),
      'instance/service-accounts/default/identity': createIdToken(
        account,
        searchParams.get('audience') ?? '',
      ),
    }[pathname.replace('/computeMetadata/v1/', '')];
    const status = request.headers['metadata-flavor'] !== 'Google' ? 403 : answer ? 200 : 404;
    response.writeHead(status, { 'metadata-flavor': 'Google' }).end(status === 200 ? answer : '');
  });
  return listen(server, 0);
}

/**
 * Firestore, Cloud Storage, Vertex and Cloud Run's front end, over TLS under their own names. Each of
 * `services` has a `port`, the `database` that it may use and the `invoker` that may call it.
 */
export async function startGoogle({ folder, services, geminiUrl }) {
  const hosts = [FIRESTORE, STORAGE, VERTEX, ...Object.keys(services).map(hostOf)];
  for (const host of hosts) {
    if ((await lookup(host)).address !== '127.0.0.1') throw new Error(`${host} is not loopback.`);
  }
  const { certificateFile, ...tls } = createCertificate(folder, hosts);
  const firestore = createFirestoreMock();
  const storage = createCloudStorage('files');
  const refused = [];
  const faults = { readsToReset: 0 };

  function isAllowed(host, { authorization = '', 'google-cloud-resource-prefix': place }) {
    const token = authorization.replace('Bearer ', '');
    if (host === VERTEX || host === STORAGE) return token === 'access-agent';
    if (host === FIRESTORE) {
      const database = services[/^access-(.*)/.exec(token)?.[1]]?.database;
      return place === `projects/${PROJECT}/databases/${database}`;
    }
    if (!token.includes('.')) return false;
    const { sub, aud } = UnsecuredJWT.decode(token).payload;
    return aud === `https://${host}` && sub === findService(host).invoker;
  }
  const findService = (host) => services[host.split('-')[0]];

  async function serveFirestore(request, response) {
    const method = request.url.split('/').at(-1);
    if (method === 'BatchGetDocuments' && faults.readsToReset > 0) {
      faults.readsToReset--;
      return response.stream.session.destroy();
    }
    answerGrpc(response, firestore.answer(method, await buffer(request)));
  }

  const server = createSecureServer({ ...tls, allowHTTP1: true }, (request, response) => {
    const { method, url, headers } = request;
    const host = headers.host ?? headers[':authority'].split(':')[0];
    if (!isAllowed(host, headers)) {
      refused.push(host + url);
      return response.writeHead(403).end();
    }
    if (host === FIRESTORE) return void serveFirestore(request, response);
    if (host === STORAGE) return void storage.handle(request, response);
    const origin =
      headers.host === VERTEX ? geminiUrl : `http://127.0.0.1:${findService(headers.host).port}`;
    const onward = send(origin + url, { method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
    request.pipe(onward).on('error', () => response.destroy());
  });
  await listen(server, 443);
  return {
    certificateFile,
    certificate: tls.cert,
    documents: firestore.documents,
    storage,
    refused,
    faults,
  };
}

function createCertificate(folder, hosts) {
  const [keyFile, certificateFile] = ['key.pem', 'cert.pem'].map((name) => join(folder, name));
  const command = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=mock';
  const names = `subjectAltName=${hosts.map((host) => `DNS:${host}`).join()}`;
  execFileSync(
    'openssl',
    [...command.split(' '), '-addext', names, '-keyout', keyFile, '-out', certificateFile],
    { stdio: 'pipe' },
  );
  return { certificateFile, key: readFileSync(keyFile), cert: readFileSync(certificateFile) };
}
