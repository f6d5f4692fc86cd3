import { defineTool, success } from 'surehand';
import * as z from 'zod';

export default defineTool({
  name: 'getWeather',
  description: 'Gives the weather.',
  parameters: z.object({ city: z.string() }),
  readOnly: true,
  run: ({ city }) => success({ city, celsius: 18 }),
});
