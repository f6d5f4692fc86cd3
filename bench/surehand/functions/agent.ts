import { defineAgent } from 'surehand/agent';
import getWeather from './get-weather.js';
import payBill from './pay-bill.js';
import saveNote from './save-note.js';

export default defineAgent({ instructions: 'Be brief.', tools: [getWeather, saveNote, payBill] });
