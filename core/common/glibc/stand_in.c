/* What the names of a stand-in library point at. It is linked against, and never loaded. */
void stand_in(void);

void stand_in(void)
{
}
