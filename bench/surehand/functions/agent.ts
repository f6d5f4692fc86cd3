import { defineAgent } from 'surehand/agent';
import getWeather from './get-weather.js';
import saveNote from './save-note.js';

export default defineAgent({ instructions: 'Be brief.', tools: [getWeather, saveNote] });
