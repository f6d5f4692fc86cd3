import { defineAgent } from 'surehand/agent';
import takeSteps from './take-steps.js';

export default defineAgent({ tools: [takeSteps] });
