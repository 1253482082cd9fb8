/**
 * Gives each page of a list in turn. A page may be empty and not be the last.
 *
 *     for await (const page of pages(arbiter.progression.listProfiles, {})) use(page.profiles);
 */
export async function* pages<
  Request extends { pageToken?: string },
  Page extends { nextPageToken: string },
>(list: (request: Request) => Promise<Page>, request: NoInfer<Request>): AsyncGenerator<Page> {
  let pageToken = request.pageToken ?? "";
  do {
    const page = await list({ ...request, pageToken });
    yield page;
    pageToken = page.nextPageToken;
  } while (pageToken !== "");
}
