import { dirname, relative, resolve, sep } from 'node:path';

/** For each folder, its parts and the other parts that each may import. Imports run one way. */
const LAYERS = {
  '.': {
    shared: [],
    infra: ['shared'],
    // The reference app imports only the package's public entries.
    functions: [],
  },
  shared: {
    values: [],
    http: [],
    store: [],
    result: [],
    coerce: ['values', 'result'],
    tool: ['values', 'http', 'result', 'coerce'],
    import: ['values', 'http', 'result', 'tool'],
    cards: ['values', 'tool'],
    auth: ['values', 'http', 'tool'],
    toolbox: ['values', 'http', 'result', 'tool'],
    api: ['result', 'coerce', 'tool'],
    client: ['api'],
    chat: ['client'],
    inbox: ['client', 'chat'],
    webhook: ['http', 'tool', 'client'],
    mcp: ['values', 'http', 'result', 'tool', 'cards', 'auth', 'toolbox'],
    agent: [
      ...['values', 'http', 'store', 'result', 'coerce', 'tool'],
      ...['cards', 'auth', 'toolbox', 'api', 'webhook'],
    ],
    testing: [
      ...['values', 'http', 'store', 'result', 'coerce', 'tool'],
      ...['auth', 'toolbox', 'api', 'client', 'agent'],
    ],
  },
  'shared/agent': inOrder(
    'phrases agent-options settings storage schedule actions conversation sessions model calls ' +
      'turns jobs requests routes define-agent serve-agent serve-wakeups',
  ),
  'shared/tool': inOrder(
    'keys protocol fields definition manifest invocation steps answers define-tool ' +
      'define-toolset records server',
  ),
  'shared/coerce': inOrder(
    'schema write-path fitted rules fit issues take-as-text repair-args coerce-args',
  ),
  infra: inOrder(
    'common project openapi stand-in playground chat build init import deploy eval dev sessions cli',
  ),
  'infra/build': inOrder(
    'canaries packages plugins modules needs bundle checks inspection plan-functions firebase ' +
      'list-notices build-project',
  ),
  'infra/deploy': inOrder(
    'gcloud target cloud deployment bindings services provision health summarize-plan ' +
      'deploy undeploy',
  ),
  'infra/dev': inOrder(
    'connect-socket local-id-tokens map-stack preload server store watch processes queue ' +
      'playground run-seed stack-routes start-local-stack',
  ),
};

/** Each part may import those before it. */
function inOrder(names) {
  const parts = names.split(' ');
  return Object.fromEntries(parts.map((part, index) => [part, parts.slice(0, index)]));
}

/** The file or folder directly under `folder` that holds `path`, without an extension. */
function findPart(folder, path) {
  const [part] = relative(resolve(import.meta.dirname, folder), path).split(sep);
  return part === '..' ? undefined : part.replace(/\.[jt]s$/, '');
}

/** Unlike `no-restricted-imports`, it goes by where a path leads, so folders may share a name. */
export const layersRule = {
  create(context) {
    function check({ source }) {
      if (!source?.value?.startsWith('.')) return;
      const imported = resolve(dirname(context.filename), source.value);
      for (const [folder, parts] of Object.entries(LAYERS)) {
        const [from, to] = [findPart(folder, context.filename), findPart(folder, imported)];
        if (!from || !to || from === to || from === 'index' || parts[from]?.includes(to)) continue;
        const message = `In ${folder}/, ${from} may not import ${to}. See eslint.layers.js.`;
        context.report({ node: source, message });
      }
    }
    const kinds = ['ImportDeclaration', 'ImportExpression', 'ExportNamedDeclaration'];
    return Object.fromEntries([...kinds, 'ExportAllDeclaration'].map((kind) => [kind, check]));
  },
};
