import { version } from '../package.json';

export const CLIENT_VERSION: string = version;
