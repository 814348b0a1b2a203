import * as z from 'zod';

// A short-lived process uses each schema about once, so compiling a parser for it costs more than it saves.
// A schema reads this when it is made, so this module is imported before any that makes one.
z.config({ jitless: true });
