import type { Project, ProjectTool } from '../project/project.js';
import { describeComponents, ref, SCHEMAS, type Json, type Name } from './components.js';
import { describeAgent } from './describe-agent.js';
import { body, json, operation } from './operation.js';

/** OpenAPI 3.1 for the agent and its tools, with the paths of the local stack. */
export function writeOpenApi({ agent, tools }: Project): Json {
  return {
    openapi: '3.1.0',
    info: {
      title: 'Surehand agent and tools',
      version: '1',
      description:
        'Once deployed, `/agent` and each `/tools/{name}` is the root of a function of its own. A tool of a toolset keeps its path, on that function.',
    },
    servers: [{ url: '/' }],
    security: [agent.authKind === 'backend' ? { userId: [] } : { bearer: [] }],
    paths: Object.assign(describeAgent(), ...tools.map(describeTool)) as Json,
    components: {
      securitySchemes: {
        userId: {
          type: 'apiKey',
          in: 'header',
          name: 'X-User-Id',
          description: "Plain ASCII, or UTF-8'' and then the id, percent-encoded.",
        },
        bearer: { type: 'http', scheme: 'bearer' },
        tasksAccount: {
          type: 'http',
          scheme: 'bearer',
          description: "A Google ID token of the queue's service account.",
        },
      },
      schemas: { ...describeComponents(), ...Object.fromEntries(tools.map(describeArguments)) },
    },
  };
}

function describeTool({ manifest: { name, description, cancel }, hasSweep }: ProjectTool): Json {
  // A tool has no authentication of its own: Cloud Run's IAM stands in front of it.
  const own = (verb: string, summary: string, answer: Name): Json => ({
    ...operation(`${verb}_${name}`, summary, { 200: json(ref(answer)) }),
    tags: ['tools'],
    security: [],
  });
  const request = {
    type: 'object',
    properties: { args: { $ref: `${SCHEMAS}${name}.args` }, context: ref('ToolContext') },
  };
  return {
    [`/tools/${name}`]: {
      get: own('describe', 'Gives its manifest.', 'Manifest'),
      post: { ...own('call', description, 'ToolResponse'), ...body(request) },
    },
    [`/tools/${name}/plan`]: {
      post: { ...own('plan', 'Checks a call without running it.', 'ToolPlan'), ...body(request) },
    },
    [`/tools/${name}/recover`]: {
      post: {
        ...own('recover', 'Says what became of a call, and never starts one.', 'ToolResponse'),
        ...body(request),
      },
    },
    ...(cancel && {
      [`/tools/${name}/cancel`]: {
        post: { ...own('cancel', 'Calls off a pending call.', 'ToolResponse'), ...body(request) },
      },
    }),
    ...(hasSweep && {
      [`/tools/${name}/sweep`]: { post: own('sweep', 'Settles what is pending.', 'SweepResult') },
    }),
  };
}

/** A recursive schema refers to its own root, which is now a component. */
function describeArguments({ manifest }: ProjectTool): [string, unknown] {
  const name = `${manifest.name}.args`;
  const { $schema, ...schema } = manifest.parameters;
  const moved: unknown = JSON.parse(JSON.stringify(schema), (key, value: unknown) =>
    key === '$ref' && typeof value === 'string' ? value.replace(/^#/, SCHEMAS + name) : value,
  );
  return [name, moved];
}
