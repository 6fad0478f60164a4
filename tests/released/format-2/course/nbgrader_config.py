c = get_config()
c.CourseDirectory.course_id = 'course'
# Staging a lab and replaying a journal can outlast the default of 30 s on a busy machine.
c.Execute.timeout = 180
# A test cell that is skipped gets full marks, and a student can add the usual tag to one.
c.Execute.skip_cells_with_tag = "df1a08f002bcc6b4"
# The usual stub raises an error, and a student who works in a terminal leaves their cell as it is.
c.ClearSolutions.code_stub = dict(python="# YOUR CODE HERE")
