import { choosesVertex } from '../../shared/agent/model/model-settings.js';
import { loadEnvironment } from '../project/load-environment.js';

export const EVAL_FILE = '.env.eval';

/** What Node and the bundler need of the shell, on any system. */
const SYSTEM = new RegExp(
  `^(${[
    'PATH|HOME|USER|TMPDIR|TZ|LANG|LC_\\w+|TERM|NO_COLOR|CI|LD_LIBRARY_PATH',
    'SYSTEMROOT|WINDIR|COMSPEC|PATHEXT|USERPROFILE|APPDATA|LOCALAPPDATA|TEMP|TMP',
    'NODE_OPTIONS|NODE_PATH|NODE_EXTRA_CA_CERTS|ESBUILD_BINARY_PATH|SSL_CERT_(FILE|DIR)',
    '(HTTPS?|NO)_PROXY|METADATA_SERVER_DETECTION',
  ].join('|')})$`,
  'i',
);
const MODEL =
  /^(GEMINI_(API_KEY|MODEL)|GOOGLE_(API_KEY|(GEMINI|VERTEX)_BASE_URL|GENAI_USE_(ENTERPRISE|VERTEXAI)))$/;
const VERTEX =
  /^(GOOGLE_(CLOUD_(PROJECT|LOCATION|QUOTA_PROJECT)|APPLICATION_CREDENTIALS)|CLOUDSDK_CONFIG)$/;

/**
 * All that an eval's tools see: `.env.eval` and the model's settings. It lists what may pass, since
 * a model drives the tools, and they can read a secret of the shell without declaring it.
 */
export function loadEvalEnvironment(root: string, shell: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const settings = loadEnvironment(root, shell, ['.env', EVAL_FILE]);
  return {
    ...pick(shell, SYSTEM),
    ...loadEnvironment(root, pick(shell, MODEL), [EVAL_FILE]),
    ...pick(settings, MODEL),
    ...(choosesVertex(settings) && pick(settings, VERTEX)),
  };
}

function pick(environment: NodeJS.ProcessEnv, names: RegExp): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(environment).filter(([name]) => names.test(name)));
}
